"""What the chapter on the algorithms prints."""

import json

from verify.render.live.slicing import split_chapter


def test_a_long_step_is_said_to_diverge(repository, capsys):
    path = repository / "notebooks/learning/01-algorithms.ipynb"
    earlier, cell = split_chapter(path)
    assert "1.0, 60" in cell
    exec(f"{earlier[0]}\n{cell.replace('1.0, 60', '10, 60')}", {})
    assert capsys.readouterr().out.startswith("Diverged")


def test_the_tables_of_the_algorithms_give_measured_values(repository):
    cells = json.loads((repository / "notebooks/learning/01-algorithms.ipynb").read_bytes())["cells"]
    texts = [
        "".join(out.get("data", {}).get("text/plain", "")) for c in cells for out in c.get("outputs", [])
    ]
    rows = [row for text in texts if text.startswith("Quantity") for row in text.splitlines()[1:]]
    assert len(rows) == 7
    assert all(row[-1].isdigit() for row in rows)

"""A "Try it" cell gets its definitions from a slice of the chapter, which leaves the proofs out."""

import ast
import json
import subprocess
import sys

import pytest

from verify.ledger.companions import OUR_BOOK
from verify.ledger.notebooks import find_notebooks, read_notebook
from verify.render.live.availability import missing_libraries
from verify.render.live.lemma_page import EXAMPLES
from verify.render.live.showing import richest
from verify.render.live.slicing import TAG, Chapter, split_chapter

NOTEBOOKS = OUR_BOOK / "notebooks"
CHAPTERS = [path.relative_to(NOTEBOOKS).as_posix() for path in find_notebooks(NOTEBOOKS)]
# Outside learning/, these alone may send their reader to a notebook.
LOCAL = {"convergence/07-unknown-noise-and-halfspaces.ipynb", "sigmoidal/10-stationary-points.ipynb"}

# A session as the worker has it: without the libraries that have no wheel. It notes each step of a proof.
AS_IN_A_BROWSER = """
import json, sys

sys.modules.update(dict.fromkeys(["scipy", "matplotlib", "sklearn", "joblib", "networkx", "plotly", "tqdm"]))
from verify.render.live.session import Session

for line in sys.stdin:
    notebook, sources = json.loads(line)
    session, runs = Session(notebook), []
    for source in sources:
        runs.append([])
        session.run(source, lambda *output: runs[-1].append(output))
    claims = [each for each in session.scope.values() if type(each).__name__ == "Claim"]
    parts = [part for claim in claims for part in claim.parts.values()]
    proved = [part.id for part in parts if part.theorem]
    from verify.logic.storing import stored

    constants = {part.id: stored(*part.stated()) for part in parts if part.constants}
    print(json.dumps({"runs": runs, "proved": proved, "constants": constants}), flush=True)
"""


@pytest.fixture(scope="module")
def session():
    command = [sys.executable, "-c", AS_IN_A_BROWSER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def run(notebook, *sources):
            print(json.dumps([notebook and str(notebook), sources]), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            return answer | {"runs": [joined(outputs) for outputs in answer["runs"]]}

        yield run


def joined(outputs):
    merged = []
    for kind, text in outputs:
        if kind == "stream" and merged and merged[-1][0] == kind:
            merged[-1] = (kind, merged[-1][1] + text)
        elif kind != "status":
            merged.append((kind, text))
    return merged


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_chapters_slice_gives_the_stored_output(name, session):
    path = NOTEBOOKS / name
    earlier, source = split_chapter(path)
    if missing := missing_libraries(earlier, source, path.parent):
        assert name.startswith("learning/") or name in LOCAL, f"it needs {missing}"
        return
    [cell] = [
        each for each in json.loads(path.read_bytes())["cells"] if TAG in each["metadata"].get("tags", [])
    ]
    stored = [
        richest(out["data"]) if "data" in out else ("stream", "".join(out["text"])) for out in cell["outputs"]
    ]
    answer = session(path, source)
    assert answer["runs"] == [joined(stored)]
    assert answer["proved"] == []
    chosen = {part["id"]: part["statement"] for each in read_notebook(path).records for part in each["parts"]}
    assert answer["constants"] == {part: chosen[part] for part in answer["constants"]}


def sliced(earlier, cell):
    chapter = Chapter([earlier])
    return [ast.unparse(chapter.statements[each]) for each in sorted(chapter.needed_by(ast.parse(cell)))]


@pytest.mark.parametrize(
    ("earlier", "cell", "needed"),
    [
        ("from m import a, b\nc = a\nd = b", "c", ["from m import a", "c = a"]),
        ("from m import *\nc = 1", "d", ["from m import *"]),
        ("from verify import *\nc = 1", "E", ["from verify import E"]),
        ("from verify.neuron import *\nc = 1", "Loss", ["from verify.neuron import Loss"]),
        ("a = 1\na = 2", "a", ["a = 2"]),
        ("a = 1", "a = 2\nprint(a)", []),
        ("a = 1", "a = a + 1", ["a = 1"]),
        ("a = 1\nb = [2]", "[a for a in b]", ["b = [2]"]),
        ("a = 1\nif b:\n    a = 2", "a", ["a = 1", "if b:\n    a = 2"]),
        ("a = {}\na[1] = 2\na.update(b=3)\na.get(1)", "a", ["a = {}", "a[1] = 2", "a.update(b=3)"]),
        ("f = lambda: a\na = 1\na = 2", "f()", ["f = lambda: a", "a = 2"]),
        ("def f():\n    return a\ng = [f]\na = 2", "g[0]()", ["def f():\n    return a", "g = [f]", "a = 2"]),
        ("a = []\ndef f():\n    a.append(1)\nf()", "a", ["a = []", "def f():\n    a.append(1)", "f()"]),
        ("r = default_rng(0)\nf(r)\ng(1)", "r.random()", ["r = default_rng(0)", "f(r)"]),
        ("c = Claim()\np = c.part()\nq = c.part()\np.conclude()", "p", ["c = Claim()", "p = c.part()"]),
        ("c = Claim()\nc.part()", "c.parts", ["c = Claim()", "c.part()"]),
        ("%matplotlib inline\na = 1", "a", ["a = 1"]),
    ],
)
def test_what_a_cell_needs(earlier, cell, needed):
    assert sliced(earlier, cell) == needed


def test_missing_libraries_are_those_of_the_slice(tmp_path):
    (tmp_path / "mine.py").write_text("import pandas\n")
    earlier = ["from verify import expect, figure\nfrom verify.learn import SigmoidalNeuron\nimport mine"]
    assert missing_libraries(earlier, "expect", tmp_path) == []
    assert missing_libraries(earlier, "figure()", tmp_path) == ["Matplotlib"]
    assert missing_libraries(earlier, "mine.f()", tmp_path) == ["pandas"]
    assert "scikit-learn" in missing_libraries(earlier, "SigmoidalNeuron()", tmp_path)


def test_an_edit_may_use_any_name_of_the_chapter_and_leaves_nothing_behind(session):
    runs = session(NOTEBOOKS / "foundations/03-tail-bounds.ipynb", "b = 1", "print(b, half_chord)")["runs"]
    assert runs == [[], [("stream", "b sqrt(4 - t**2)\n")]]


def test_claim_36_takes_a_rate_that_is_not_rational(session):
    path = NOTEBOOKS / "foundations/03-tail-bounds.ipynb"
    source = split_chapter(path)[1]
    exact, wrong = session(path, *(source.replace("= 25", f"= {rate}") for rate in ("sp.pi", "b")))["runs"]
    assert exact[0][0] == "html"
    assert wrong == [("stream", "Outside the hypotheses: the rate b must be a positive number.\n")]


def test_errors_read_as_in_a_notebook(session):
    sources = "print(1)\n1 / 0", "prove(", "import scipy", "raise SystemExit", "expect(1 / x, Gaussian(x))"
    division, syntax, library, leaving, refusal = session(None, *sources)["runs"]
    assert division[0] == ("stream", "1\n")
    assert division[1][1].endswith("----> 2 1 / 0\n\nZeroDivisionError: division by zero")
    assert "SyntaxError: '(' was never closed" in syntax[0][1]
    assert "Run the code in a notebook" in library[0][1]
    assert leaving[0][1].endswith("SystemExit")
    assert "\nDivergent: the integral diverges" in refusal[0][1] and ".py" not in refusal[0][1]


def test_a_flood_of_output_is_cut(session):
    [outputs] = session(None, "for _ in range(10**4): display(1)")["runs"]
    assert len(outputs) == 2001 and "too long" in outputs[-1][1]


def test_each_example_answers_as_its_label_says(session):
    for label, outputs in zip(EXAMPLES, session(None, *EXAMPLES.values())["runs"], strict=True):
        kind, text = outputs[-1]
        verdict = {"True": "Proved", "False": "Refuted"}.get(label.partition(":")[0])
        assert verdict in text if verdict else kind == "latex", label


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("prove(x < 0, given=[Eq(x**2, 2)])", r"x = \sqrt{2}"),
        ("prove(x < 0, given=[Eq(x**5 - x, 1)])", "x = "),
        ("n = sp.Symbol('n', integer=True)\nprove(n**2 > 0)", "n = 0"),
        ("prove(sp.Symbol('p') ** 2 > 0)", "p = 0"),
        ("f = sp.Function('f', real=True)\nprove(f(0) <= f(1))", "f"),
        ("prove(pi < 3)", "Refuted"),
    ],
)
def test_a_witness_of_any_kind_is_shown(session, source, shown):
    [[(kind, text)]] = session(None, source)["runs"]
    assert kind == "latex" and "Refuted" in text and shown in text

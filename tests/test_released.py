"""Companions that the released version stored keep working, with no refresh."""

import json

import pytest

from verify.ledger.record import MIME


def contents(folder):
    """All but the memory of `check --changed`, which git ignores."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".verify-cache" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("name", "claim"),
    [("starter", "mypaper/lemma-2"), ("chapters", "fcg20/sgd-output"), ("restating", "mine/lemma-1")],
)
def test_every_command_passes_and_changes_nothing(cli, released, tmp_path, name, claim):
    folder = released(name)
    before = contents(folder)
    for command in (["status"], ["show", claim], ["check"], ["book", "--out", tmp_path / "site"]):
        result = cli(*command, folder)
        assert result.code == 0, result.err
        assert "stale" not in result.out
    assert "steps on trust" in (tmp_path / f"site/claims/{claim}.html").read_text(encoding="utf-8")
    assert contents(folder) == before


def test_an_edited_record_fails(cli, companion):
    position = companion.edit_record(lambda record: record["parts"][0]["steps"][1].update(kind="machine"))
    result = cli("check", companion)
    assert result.code == 1
    assert f"cell {position} " in result.err
    assert "record.parts[0].steps[1].kind differs" in result.err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda outputs: outputs[0]["data"].pop(MIME), "0 stored claim record(s), and now gives 1"),
        (lambda outputs: outputs.append(outputs[0]), "2 stored claim record(s), and now gives 1"),
        (lambda outputs: outputs[0]["data"].update({"text/latex": "$1 = 2$"}), "Missing output fields"),
    ],
)
def test_only_the_looks_of_a_card_go_uncompared(cli, companion, change, cause):
    companion.edit_cell("card(first)", lambda cell: change(cell["outputs"]))
    result = cli("check", companion)
    assert result.code == 1
    assert cause in result.err


def test_format_1_is_read_with_all_that_it_took_on_trust(cli, companion, released):
    def items(folder):
        claims = json.loads(cli("status", folder, "--json").out)["claims"]
        return {
            part["id"]: [item["kind"] for item in part["on_trust"] if item["part"] == part["id"]]
            for claim in claims
            for part in claim["parts"]
        }

    companion.edit_record(lambda record: record["parts"][0]["steps"][0].update(kind="prose"))
    assert items(companion) == {
        "mypaper/lemma-1#1": ["prose", "cited", "step"],
        "mypaper/lemma-2#1": ["setting", "step"],
        "mypaper/lemma-2#corrected": ["step"],
    }
    assert items(released("restating")) == {"mine/lemma-1#1": ["restated", "step"]}
    assert "`verify refresh` has its steps checked" in cli("show", "mypaper/lemma-1", companion).out

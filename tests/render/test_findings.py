"""Findings, restatements and own questions, as each command and page shows them."""

import json
import re

import pytest

from verify.ledger.project import Project
from verify.ledger.record import MIME
from verify.render.citing import citable_latex
from verify.render.survival import checked

FALSE = {"verdict": "false-as-printed"}
STEP = {"why": "A slip.", "page": 9, "latex": "1 = 2", "values": []}


def rated(severity, cause):
    return {"ratings": [{"severity": severity, "cause": cause, "summary": f"About <b>{cause}</b>."}]}


@pytest.fixture
def folder(store, tmp_path):
    def write(name, parts, **fields):
        path = store(tmp_path, name, names=[str(number + 1) for number in range(len(parts))])
        content = json.loads(path.read_bytes())
        record = content["cells"][0]["outputs"][0]["data"][MIME]
        record["parts"] = [stored | part for stored, part in zip(record["parts"], parts, strict=True)]
        record.update(fields)
        path.write_text(json.dumps(content))

    write("p/lemma-1", [FALSE | rated("corner", "a lost square")], page=4)
    write("p/lemma-2", [FALSE | rated("constant", "A lost square"), {"role": "correction"}], page=5)
    write("p/lemma-3", [{"uses": ["p/lemma-2#2"]}], paper_uses=["p/lemma-1"])
    write("p/lemma-4", [{"verdict": "holds-after-repair", "faults": [STEP]} | rated("reading", "a slip")])
    write("p/lemma-5", [FALSE])
    write(
        "p/thm-23",
        [
            FALSE | {"under": ["p/thm-23"]} | rated("breaks-a-result", "a short step"),
            {"uses": ["p/lemma-3#1"]},
        ],
        aliases=["p/thm-8"],
        paper_uses=["p/lemma-3", "p/lemma-4"],
    )
    write("p/prop-15", [{}, FALSE | {"under": ["p/prop-33"], "page": 22}], aliases=["p/prop-33"])
    write("q/lemma-1", [FALSE], source="reconstructed")
    write("q/lemma-6", [FALSE | {"displayed": True}], source="reconstructed")
    write("q/output", [FALSE | rated("breaks-a-result", "our idea")], own_question=True)
    return tmp_path


def test_faults_with_one_cause_are_one_finding_and_the_worst_comes_first(cli, folder):
    status = json.loads(cli("status", folder, "--json").out)
    assert [(each["severity"], each["statements"], each["theorems"]) for each in status["findings"]] == [
        ("breaks-a-result", ["p/thm-23"], ["p/thm-23"]),
        ("constant", ["p/lemma-2", "p/lemma-1"], ["p/thm-23"]),
        ("reading", ["p/lemma-4"], []),
        (None, ["p/lemma-5"], []),
        (None, ["p/prop-33"], []),
        (None, ["q/lemma-6"], []),
    ]
    claims = {claim["id"]: claim for claim in status["claims"]}
    for entry in (claims["p/lemma-1"], claims["p/lemma-1"]["parts"][0]):
        assert (entry["severity"], entry["cause"]) == ("corner", "a lost square")
    assert claims["p/thm-23"]["restatements"] == [
        {"id": "p/thm-8", "verdict": "holds", "grade": "proved", "severity": None, "cause": None}
    ]


def test_status_gives_each_number_its_verdict_and_spares_an_own_question(cli, folder):
    *lines, findings, counts = cli("status", folder).out.splitlines()
    verdicts = dict(re.split(r"  +", line)[:2] for line in lines)
    assert [verdicts[f"p/{name}"] for name in ("thm-23", "thm-8", "prop-15", "prop-33")] == [
        *("false as printed", "holds", "holds", "false as printed")
    ]
    assert (verdicts["q/lemma-1"], verdicts["q/output"]) == ("false as reconstructed", "false (own question)")
    assert findings.startswith("errata: 6 findings (breaks a result: 1; changes a constant: 1;")
    assert "false as printed: 4; false as reconstructed: 2; own questions: 1" in counts


def test_show_takes_a_short_id_and_an_alias(cli, folder):
    shown = cli("show", "thm-8", folder).out
    assert shown.startswith("p/thm-8: holds, proved")
    assert "restates Theorem 23" in shown
    assert "#1" not in shown.partition("In the printed proofs")[0].replace("lemma-3#1", "")
    assert "(pdf, p. 22, restates Proposition 15)" in cli("show", "33", folder).out
    shown = cli("show", "Thm-23", folder).out
    assert "Restated as p/thm-8: holds" in shown
    assert "under Theorem 23 only\n  Fault: breaks a result. About" in shown
    assert "Fault: not yet rated." in cli("show", "lemma-5", folder).out
    assert cli("show", "lemma-2#2", folder, "--sympy").out.startswith("# p/lemma-2#2: holds")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lemma-1", "ambiguous: name one of p/lemma-1, q/lemma-1"),
        ("thm-9", "did you mean p/thm-8"),
        ("thm-8#1", "p/thm-8 has the parts #2"),
        ("zzz", "no such file or folder"),
    ],
)
def test_a_short_id_that_names_no_one_claim(cli, folder, name, message):
    result = cli("show", name, folder)
    assert result.code == 2
    assert message in result.err


def test_show_tells_the_printed_proofs_from_ours(cli, folder):
    nothing = "  Uses: nothing\n  Used by: nothing\n"
    chain = "  Uses: nothing\n  Used by: p/lemma-3\n  And through those by: p/thm-23\n"
    assert f"In the printed proofs\n{chain}In our proofs\n{nothing}" in cli("show", "p/lemma-1", folder).out
    assert f"In the printed proofs\n{nothing}In our proofs\n{chain}" in cli("show", "p/lemma-2", folder).out


def test_the_pages_lead_with_what_survives_and_what_matters(cli, folder):
    result = cli("book", folder)
    assert result.code == 0, result.err

    def page(name):
        return (folder / f"book/_build/html/{name}.html").read_text(encoding="utf-8").partition("<article")[2]

    errata, status = page("book/generated/errata"), page("book/generated/status")
    order = ["What survives", "Root cause", "A short step", "A lost square", "A slip", "Results affected"]
    assert sorted(order, key=errata.index) == order
    assert "claims/q/lemma-6" in errata
    for absent in ("claims/q/lemma-1", "our idea", "claims/q/output", "<b>a"):
        assert absent not in errata
    lead = status.partition("A statement")[0]
    assert "errata.html#finding-2" in lead
    assert "slip" not in lead
    assert "Fully checked by the kernel: 10 of 10 statements, counting 1 question of our own." in lead
    assert re.search(r'verify-badge"[^>]*>([^<]*)', page("claims/p/thm-8"))[1] == "holds"
    assert 'id="p-lemma-2--2"' in page("claims/p/lemma-2")
    assert "lemma-2.html#p-lemma-2--2" in errata


def test_a_result_of_no_paper_is_counted_apart_and_cites_none(store, tmp_path):
    store(tmp_path, "p/lemma-1")
    path = store(tmp_path, "ours/threshold")
    content = json.loads(path.read_bytes())
    content["cells"][0]["outputs"][0]["data"][MIME]["own_question"] = True
    path.write_text(json.dumps(content))
    project = Project([str(tmp_path)])
    ours = project.ledger.statements["ours/threshold"]
    assert re.fullmatch(
        r".* of 1 statement\..* of 1 further result of our own\.", checked(project.statements)
    )
    assert r"\cite" not in citable_latex(ours["parts"][0], ours)

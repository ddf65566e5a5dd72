"""The errata page: what to change in each paper, the most consequential first."""

from collections.abc import Sequence
from html import escape

from verify.ledger.grading import Ledger
from verify.ledger.record import Record
from verify.render import cards, markup, words
from verify.render.markup import Html

_INTRODUCTION = (
    "For each paper, theorems come first, then statements by how many theorems and other results have "
    "printed proofs that lean on them. Each result affected is listed with its own verdict, since many "
    "survive. A statement known only in a reconstructed form is never listed here."
)


def errata(statements: Sequence[Record], ledger: Ledger, refer: cards.Linker) -> list[str]:
    def consequence(statement: Record) -> tuple[bool, int, int]:
        affected = ledger.affected_by(statement)
        return _is_theorem(statement["id"]), sum(map(_is_theorem, affected)), len(affected)

    blocks = ["# Errata", _INTRODUCTION]
    printed = [statement for statement in statements if statement["source"] != "reconstructed"]
    faults, slips = [], []
    for paper, its_statements in words.by_paper(printed).items():
        ranked = sorted(its_statements, key=consequence, reverse=True)
        if false := [statement for statement in ranked if statement["verdict"] == "false-as-printed"]:
            blocks += [f"## Corrections to {words.literal(paper)}", Html(_overview(false, ledger))]
        for statement in false:
            heading = words.literal(words.labels(statement))
            blocks += [f"### {heading}", Html(_erratum(statement, ledger, refer))]
        faults += [_faults(statement, refer) for statement in ranked]
        slips += [
            [
                f"{paper}, {refer(statement['id'])}, {escape(words.place(slip['page']))}",
                markup.text(slip["printed"]),
                markup.text(slip["read"]),
            ]
            for statement in its_statements
            for slip in statement["misprints"]
        ]
    if any(faults):
        blocks += ["## Steps of proofs that need a repair", Html("".join(faults))]
    if slips:
        blocks += ["## Misprints", Html(markup.table(["Where", "Printed", "Read"], slips))]
    return blocks


def _is_theorem(name: str) -> bool:
    return words.label(name).startswith("Theorem")


def _overview(false: Sequence[Record], ledger: Ledger) -> str:
    rows = []
    for statement in false:
        verdicts = [part["verdict"] for part in statement["parts"] if part["role"] == "printed"]
        rows.append(
            [
                markup.link(f"#{words.anchor(statement['id'])}", escape(words.label(statement["id"]))),
                markup.plain(statement["title"]),
                f"{verdicts.count('false-as-printed')} of {len(verdicts)}",
                str(len(ledger.affected_by(statement))),
            ]
        )
    return markup.table(["Statement", "About", "Cases that fail", "Results affected"], rows)


def _erratum(statement: Record, ledger: Ledger, refer: cards.Linker) -> str:
    parts = statement["parts"]
    html = (
        f'<p id="{words.anchor(statement["id"])}">{markup.plain(statement["title"])} '
        f"({escape(words.place(statement['page']))}; source: {statement['source']}). "
        f"The evidence is on the card of {refer(statement['id'])}.</p>"
    )
    standing = [
        part["id"] for part in parts if part["role"] == "printed" and part["verdict"].startswith("holds")
    ]
    if standing:
        html += f"<p><strong>What stands as printed:</strong> {', '.join(map(refer, standing))}.</p>"
    for part in parts:
        if part["verdict"] == "false-as-printed":
            html += _boxed("Printed", part, "".join(map(cards.witness_html, part["witnesses"])))
    html += "".join(_boxed("Correction", part) for part in parts if part["role"] == "correction")
    affected = [
        f"{refer(other['id'])} ({words.verdict_words(other['verdict'], other['source'])})"
        for other in map(ledger.statements.__getitem__, ledger.affected_by(statement))
    ]
    return html + f"<p><strong>Results affected:</strong> {', '.join(affected) or 'no others'}.</p>"


def _boxed(heading: str, part: Record, evidence: str = "") -> str:
    name = part["id"].partition("#")[2]
    return (
        f'<div class="verify-card" style="{cards.edge_style(part["verdict"])}">'
        f"<p><strong>{heading}</strong> <code>#{name}</code> {cards.badge(part['verdict'], 'pdf')} "
        f"{words.standing(part)}</p>{cards.statement_html(part)}{evidence}</div>"
    )


def _faults(statement: Record, refer: cards.Linker) -> str:
    steps = dict.fromkeys(cards.fault_html(fault) for part in statement["parts"] for fault in part["faults"])
    badge = cards.badge(statement["verdict"], statement["source"])
    heading = f"<p>{refer(statement['id'])} of <code>{words.paper(statement)}</code> {badge}</p>"
    return heading + markup.bullets(steps) if steps else ""

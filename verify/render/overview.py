"""The findings at a glance: the table of the errata, and the lead of the first page and the status page."""

from collections.abc import Sequence
from html import escape

from verify.ledger.findings import Finding, findings_of
from verify.ledger.grading import Ledger, as_numbered
from verify.ledger.record import Record
from verify.render import cards, markup, survival, words

# The lead has every finding that breaks a result, and those that change a constant up to this many in all.
_LEADING = 5


def findings_table(
    findings: Sequence[Finding], ledger: Ledger, refer: cards.Linker, errata: str, with_papers: bool
) -> str:
    """`errata` is the address of that page, where the findings have these numbers."""
    rows = []
    for number, finding in enumerate(findings, 1):
        first = finding.faults[0].statement
        cause = (
            markup.text(words.capitalised(finding.cause)) if finding.cause else markup.plain(first["title"])
        )
        summary = f"<br><small>{markup.text(finding.summaries[0])}</small>" if finding.summaries else ""
        statements = [
            (f"{name.partition('/')[0]} " if with_papers else "")
            + f"{refer(name)} <small>({escape(words.places(finding.pages(name)))})</small>"
            for name in finding.statements
        ]
        theorems = [f"{refer(name)} <small>({_verdict(name, ledger)})</small>" for name in finding.theorems]
        rows.append(
            [
                markup.link(f"{errata}#finding-{number}", str(number)),
                words.severity_words(finding.severity),
                f"<strong>{cause}</strong>{summary}",
                "<br>".join(statements),
                "<br>".join(theorems) or "none",
            ]
        )
    table = markup.table(["No.", "Severity", "Root cause", "Statements and pages", "Theorems reached"], rows)
    return f'<div class="verify-findings">{table}</div>'


def lead_html(statements: Sequence[Record], ledger: Ledger, refer: cards.Linker, errata: str) -> str:
    findings, papers = findings_of(statements, ledger), words.by_paper(statements)
    leading = [
        finding
        for index, finding in enumerate(findings)
        if finding.severity == "breaks-a-result" or (finding.severity == "constant" and index < _LEADING)
    ]
    return (
        f"<p>{survival.tally(statements)} {survival.checked(statements)}</p>"
        f"<p>The {markup.link(errata, 'errata')} have {survival.spread(findings)}."
        + (" These matter most.</p>" if leading else "</p>")
        + (findings_table(leading, ledger, refer, errata, len(papers) > 1) if leading else "")
    )


def _verdict(name: str, ledger: Ledger) -> str:
    return words.verdict_of(as_numbered(ledger.named(name), name))

"""The pages that are generated from the ledger."""

import json
import posixpath
from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from verify.ledger.grading import Ledger, restatements
from verify.ledger.record import Record
from verify.ledger.theorems import THEOREMS
from verify.render import cards, markup, words
from verify.render.errata import errata
from verify.render.glossary import definitions_page
from verify.render.graph import graph_svg
from verify.render.markup import Html
from verify.render.overview import lead_html
from verify.render.status import counts
from verify.render.status_table import status_table

GENERATED = "book/generated"
_WIDE = "---\nhtml_theme.sidebar_secondary.remove: true\n---"


class Pages:
    """Writes the generated pages into a book's staged sources. `chapters` names each notebook's page."""

    def __init__(self, statements: Sequence[Record], ledger: Ledger, chapters: dict[Path, str]) -> None:
        self.statements, self.ledger, self.chapters = statements, ledger, chapters
        self._ids = {name for each in statements for name in (each["id"], *each["aliases"])}

    def write(self, stage: Path) -> None:
        pages = {
            f"{GENERATED}/status": self._status(),
            f"{GENERATED}/errata": errata(self.statements, self.ledger, self._linker()),
            f"{GENERATED}/constants": self._constants(),
            f"{GENERATED}/graph": self._graph(),
            f"{GENERATED}/theorems": self._theorems(),
            f"{GENERATED}/definitions": definitions_page(self.statements, self._linker()),
        }
        numbered = [each for statement in self.statements for each in (statement, *restatements(statement))]
        pages |= {f"claims/{each['id']}": self._claim(each) for each in numbered}
        for page, blocks in pages.items():
            path = stage / f"{page}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            lines = []
            for index, block in enumerate(blocks):
                if isinstance(block, Html):
                    # From a file, so that no text of an author's can close the fence.
                    fragment = path.with_name(f"{path.stem}.{index}.html")
                    fragment.write_text(markup.unbroken(block), encoding="utf-8")
                    block = f"```{{raw}} html\n:file: {fragment.name}\n```"
                lines.append(block)
            path.write_text("\n\n".join(lines) + "\n", encoding="utf-8")
        (stage / GENERATED / "summary.html").write_text(self._summary(), encoding="utf-8")
        (stage / GENERATED / "findings.html").write_text(self._lead("index"), encoding="utf-8")
        entries = json.dumps([self._search_entry(each) for each in numbered])
        (stage / "_static/cards.js").write_text(f"const verifyCards = {entries};\n", encoding="utf-8")

    def card(self, statement: Record, page: str) -> str:
        """A card with effective grades, and with links that work from `page`."""
        refer = self._linker(page)
        whole = self.ledger.named(statement["id"])
        chapter = self._href(self.chapters[statement["notebook"]], page) + f"#{words.anchor(whole['id'])}"
        links = [
            markup.link(self._href(f"claims/{statement['id']}", page), "Stable link"),
            markup.link(chapter, "Derivation"),
        ]
        users = {"the printed": self.ledger.invoked_by(whole), "our": self.ledger.used_by(whole)}
        footer = "".join(
            f"<p>Used in {kind} proofs by {', '.join(map(refer, ids))}.</p>"
            for kind, ids in users.items()
            if ids
        )
        if whole is not statement:
            footer += f"<p>It restates {refer(whole['id'])} {cards.verdict_badge(whole)}</p>"
        footer = f'<div class="verify-part">{footer}<p>{" · ".join(links)}</p></div>'
        return cards.card_html(statement, refer, footer, self._href(f"{GENERATED}/definitions", page))

    def _search_entry(self, statement: Record) -> Record:
        name, paper = statement["id"], words.paper(statement)
        kind, _, number = name.partition("/")[2].lower().partition("-")
        return {
            "paper": paper.lower(),
            "kinds": [kind, words.label(name).lower().partition(" ")[0]],
            "number": number,
            "label": f"{words.label(name)} of {paper}",
            "title": statement["title"],
            "verdict": words.verdict_of(statement),
            "href": self._href(f"claims/{name}", "search"),
        }

    def _href(self, target: str, page: str) -> str:
        return quote(posixpath.relpath(f"{target}.html", posixpath.dirname(page) or "."))

    def _linker(self, page: str = f"{GENERATED}/page") -> cards.Linker:
        def refer(name: str) -> str:
            owner, _, part = name.partition("#")
            if owner not in self._ids:
                return f"<code>{escape(name)}</code>"
            label = escape(words.label(owner)) + (f" (#{escape(part)})" if part else "")
            fragment = f"#{words.part_anchor(name)}" if part else ""
            return markup.link(self._href(f"claims/{owner}", page) + fragment, label)

        return refer

    def _lead(self, page: str) -> str:
        errata_page = self._href(f"{GENERATED}/errata", page)
        return lead_html(self.statements, self.ledger, self._linker(page), errata_page)

    def _summary(self) -> str:
        papers = words.by_paper(each for each in self.statements if not words.is_ours(each))
        counted = [counts(each) for each in papers.values()]
        rows = [[name.capitalize(), *(str(each[name]) for each in counted)] for name in counts([])]
        return markup.table(["Paper", *(f"<code>{paper}</code>" for paper in papers)], rows)

    def _status(self) -> list[str]:
        return [
            _WIDE,
            "# Status",
            Html(self._lead(f"{GENERATED}/status")),
            "## Every statement",
            "A statement's verdict is that of its worst printed case, so another case may stand; its card "
            "says which. A restatement under another number has a verdict of its own. A grade is the "
            "weakest among the parts, corrections included, and among all that they use. A proved statement "
            "is fully checked if none of those has a step on trust.",
            Html(status_table(self.statements, self._linker())),
            "## Counts",
            Html(self._summary()),
        ]

    def _constants(self) -> list[str]:
        refer = self._linker()
        blocks = ["# Constants", "A dash means that no constant is printed, proved, or known to be sharp."]
        for paper, statements in words.by_paper(self.statements).items():
            rows = [
                [refer(statement["id"]), markup.text(row["name"])]
                + [markup.math(row[key]) if row[key] else "–" for key in ("printed", "proved", "sharp")]
                for statement in statements
                for row in statement["constants"]
            ]
            header = ["Statement", "Constant", "Printed", "Proved", "Sharp"]
            blocks += [f"## {words.literal(paper)}", Html(markup.table(header, rows))] if rows else []
        return blocks

    def _graph(self) -> list[str]:
        blocks = [
            _WIDE,
            "# Dependency graph",
            "An arrow runs from a statement to one that uses it. A solid arrow is a use in this book's "
            "evidence, where only the correction of a false part may be used. A dashed arrow is a use in the "
            "printed proof alone. An arrow that a chain of others implies is left out. "
            "Point at a statement, or choose it from the list, to see all that it rests on and all that it "
            "supports. Click it for its card.",
        ]
        for paper, statements in words.by_paper(self.statements).items():
            svg = graph_svg(
                statements, self.ledger, lambda name: self._href(f"claims/{name}", f"{GENERATED}/graph")
            )
            blocks += [f"## {words.literal(paper)}", Html(svg)]
        return blocks

    def _theorems(self) -> list[str]:
        rows = [
            [f"<code>{key}</code>", f"<strong>{theorem.name}.</strong> {markup.text(theorem.statement)}"]
            for key, theorem in THEOREMS.items()
        ]
        return [
            "# Theorems that may be cited",
            "A `cited` step is one direct application of an entry of this list.",
            Html(markup.table(["Name in <code>cite</code>", "Statement"], rows)),
        ]

    def _claim(self, statement: Record) -> list[str]:
        # Sphinx's search skips bare numbers, but matches a main index entry whole.
        name = statement["id"]
        entries = "\n".join(f".. index:: ! single: {entry}" for entry in (words.label(name), name))
        return [
            "---\norphan: true\n---",
            f"# {words.literal(f'{words.labels(statement)} of {words.paper(statement)}')}",
            f"```{{eval-rst}}\n{entries}\n```",
            Html(self.card(statement, f"claims/{statement['id']}")),
        ]

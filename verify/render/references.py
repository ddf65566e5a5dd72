"""The bibliography of a report: the companion's BibTeX file, with a stand-in for a paper that it lacks."""

import re
from pathlib import Path

from verify.ledger.notebooks import shown_path
from verify.ledger.project import UsageError
from verify.render import glyphs, tex

REFERENCES = "references.bib"
# The key of the entry for the companion itself.
COMPANION = "companion"

_ENTRY = re.compile(r"@(?!comment|string|preamble)\w+\s*[{(]\s*([^,\s]+)\s*,", re.IGNORECASE)


class References:
    def __init__(self, folder: Path) -> None:
        self.path = folder / REFERENCES
        try:
            source = self.path.read_text(encoding="utf-8-sig") if self.path.exists() else ""
        except UnicodeDecodeError as error:
            raise UsageError(f"{shown_path(self.path)} is not in UTF-8 ({error.reason})") from error
        self._source = "".join(map(_portable, glyphs.clusters(source)))
        _, *pieces = _ENTRY.split(self._source)
        self._entries = {key.casefold(): body for key, body in zip(pieces[::2], pieces[1::2], strict=True)}

    def has(self, key: str) -> bool:
        return key.casefold() in self._entries

    def field(self, key: str, name: str) -> str | None:
        """As LaTeX, if the entry gives it in braces or quotes."""
        entry = self._entries.get(key.casefold(), "")
        if not (start := re.search(rf'(?:^|,)\s*{name}\s*=\s*([{{"])', entry, re.IGNORECASE)):
            return None
        depth, end = 0, "}" if start[1] == "{" else '"'
        for index in range(start.end(), len(entry)):
            if entry[index] == end and not depth:
                return " ".join(entry[start.end() : index].split())
            depth += (entry[index] == "{") - (entry[index] == "}")
        return None

    def bibtex(self, paper: str) -> str:
        if self.has(paper):
            return self._source
        return (
            f"{self._source}\n@misc{{{paper},\n  key = {{{paper}}},\n  title = {{{{{tex.plain(paper)}}}}},\n"
            "  note = {No bibliographic data was given}\n}\n"
        )


def _portable(cluster: str) -> str:
    """BibTeX reads bytes, and changes the case of whatever is not in braces."""
    if cluster.isascii():
        return cluster
    latex = glyphs.in_text(cluster)
    return f"{{{{{latex}}}}}" if latex.startswith("\\") else latex

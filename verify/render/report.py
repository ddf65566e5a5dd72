"""`verify report`: a LaTeX note and its bibliography for each paper."""

import hashlib
from pathlib import Path

from verify.ledger.notebooks import shown_path
from verify.ledger.project import Project, UsageError
from verify.render import survival, words
from verify.render.note import Note
from verify.render.references import References

_MARK = "% Written by `verify report`, which replaces this file only while it is unedited: "


def write_reports(project: Project, out: Path, paper: str | None = None) -> tuple[list[Path], list[str]]:
    """Returns the notes, and a warning for each paper with no bibliographic data."""
    papers = words.by_paper(survival.of_the_paper(project.statements))
    if not papers:
        raise UsageError("there is no statement of a paper to report on")
    if paper is not None and paper not in papers:
        raise UsageError(f"{paper}: no such paper; there is {', '.join(papers)}")
    chosen = list(papers) if paper is None else [paper]
    references = References(project.root)
    files = {}
    for name in chosen:
        files[out / f"{name}.tex"] = Note(papers[name], project.ledger, references).latex(f"{name}.bib")
        files[out / f"{name}.bib"] = references.bibtex(name)
    if edited := [str(path) for path in files if path.exists() and not _is_unedited(path)]:
        raise UsageError(
            f"nothing was written, so as to keep what is yours in {', '.join(edited)}: choose another --out"
        )
    out.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_text(_marked(content), encoding="utf-8")
    warnings = [
        f"{shown_path(references.path)} has no entry with the key {name}, so the note cites a stand-in"
        for name in chosen
        if not references.has(name)
    ]
    return [path for path in files if path.suffix == ".tex"], warnings


def _marked(content: str) -> str:
    return f"{_MARK}{hashlib.sha256(content.encode()).hexdigest()[:12]}\n{content}"


def _is_unedited(path: Path) -> bool:
    present = path.read_text(encoding="utf-8", errors="replace")
    return present == _marked(present.partition("\n")[2])

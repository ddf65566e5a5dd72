"""Rendering a book. Its sources are staged in a scratch folder, so nothing is written beside them."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from verify.ledger.project import Project, UsageError, is_installed
from verify.render.chapters import PLOTLY_SCRIPT, chapter_text
from verify.render.live.embedding import make_live
from verify.render.pages import GENERATED, Pages
from verify.render.sliders import PLOTLY_MIME
from verify.render.status import stale_lines

# Lists the files of a build, so that the next one removes those and no others.
_WRITTEN = ".written-by-verify"

_PLAIN_INDEX = f"""# Claims

```{{toctree}}
:glob:
:maxdepth: 1

{GENERATED}/*
notebooks/**
```
"""


class BookError(Exception):
    """The book cannot be rendered, or would mislead."""


def build_book(folder: Path, out: Path | None = None, live: bool = False) -> Path:
    """Render `folder` from its stored outputs, with warnings as errors. Returns the first page.

    A `live` book also runs cells in the reader's browser. Building one needs Node.js.
    """
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such folder")
    folder = folder.resolve()
    builds = Path("_build") if is_installed(folder) else folder / "book/_build"
    out = (out or builds / ("live" if live else "html")).resolve()
    if out.exists() and not (out / _WRITTEN).exists() and (out.is_file() or any(out.iterdir())):
        raise UsageError(f"{out} is not empty and is not an earlier build: choose another --out")
    notebooks = folder / "notebooks" if (folder / "notebooks").is_dir() else folder
    project = Project([str(notebooks)])
    if problems := project.problems() + stale_lines(project.statements):
        raise BookError("\n".join(problems))
    chapters = {
        path: (Path("notebooks") / path.relative_to(notebooks)).with_suffix("").as_posix()
        for path in project.selected
    }
    with tempfile.TemporaryDirectory() as scratch:
        stage, site = Path(scratch, "source"), Path(scratch, "html")
        _stage(folder / "book", Pages(project.statements, project.ledger, chapters), stage)
        if live:
            make_live(stage, notebooks, chapters)
        command = [sys.executable, "-m", "sphinx", "-W", "-q", "--no-color", "-d", f"{scratch}/doctrees"]
        environment = os.environ | {"PYTHONUTF8": "1"}
        done = subprocess.run([*command, stage, site], capture_output=True, encoding="utf-8", env=environment)
        if done.returncode:
            raise BookError((done.stdout + done.stderr).replace(f"{stage}{os.sep}", "").strip())
        for path, page in chapters.items():
            shutil.copyfile(path, site / f"{page}.ipynb")
        _publish(site, out)
    return out / "index.html"


def _stage(book: Path, pages: Pages, stage: Path) -> None:
    if book.is_dir():
        shutil.copytree(
            book, stage / "book", ignore=shutil.ignore_patterns("_build", ".*"), copy_function=shutil.copyfile
        )
    shutil.copytree(Path(__file__).with_name("scripts"), stage / "_static", copy_function=shutil.copyfile)
    (stage / "_static").chmod(0o755)  # the package's folder may be read-only
    shutil.copyfile(Path(__file__).with_name("verify.css"), stage / "_static/verify.css")
    index, conf = stage / "book/index.md", stage / "book/conf.py"
    (stage / "index.md").write_bytes(index.read_bytes() if index.exists() else _PLAIN_INDEX.encode())
    index.unlink(missing_ok=True)
    own_settings = conf.read_text(encoding="utf-8-sig") if conf.exists() else ""
    (stage / "conf.py").write_text(f"from verify.render.settings import *\n{own_settings}", encoding="utf-8")
    pages.write(stage)
    for path, page in pages.chapters.items():
        target = stage / f"{page}.ipynb"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(chapter_text(path, page, pages), encoding="utf-8")
    if any(PLOTLY_MIME.encode() in path.read_bytes() for path in pages.chapters):
        script = resources.files("plotly") / "package_data/plotly.min.js"
        (stage / PLOTLY_SCRIPT).write_bytes(script.read_bytes())


def _publish(site: Path, out: Path) -> None:
    """Replace the files of the earlier build, and keep any others that the folder has gained."""
    written = sorted(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    earlier = (
        set((out / _WRITTEN).read_text(encoding="utf-8").splitlines()) if (out / _WRITTEN).exists() else set()
    )
    for path in list(out.rglob("*")):
        if path.relative_to(out).as_posix() in earlier:
            path.unlink()
    out.mkdir(parents=True, exist_ok=True)
    (out / _WRITTEN).write_text("\n".join(written), encoding="utf-8")
    shutil.copytree(site, out, dirs_exist_ok=True)

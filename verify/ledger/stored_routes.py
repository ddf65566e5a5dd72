"""The routes to a notebook's proofs, between its metadata and the kernel that runs it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from verify.engine import routes

METADATA_KEY = "verify_routes"


@contextmanager
def _file_named_by(variable: str, content: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="verify-routes-") as folder:
        path = Path(folder, "routes")
        path.write_text(content, encoding="utf-8")
        os.environ[variable] = str(path)
        try:
            yield path
        finally:
            del os.environ[variable]


@contextmanager
def following(notebook: Any) -> Iterator[None]:
    """A kernel that starts in the block follows the notebook's routes."""
    with _file_named_by(routes.FOLLOW, str(notebook.metadata.get(METADATA_KEY, ""))):
        yield


@contextmanager
def recording(notebook: Any) -> Iterator[None]:
    """The routes that a kernel finds in the block replace the notebook's."""
    with _file_named_by(routes.RECORD, "") as path:
        yield
        notebook.metadata.pop(METADATA_KEY, None)
        if found := routes.gathered(path.read_text(encoding="utf-8").split()):
            notebook.metadata[METADATA_KEY] = found

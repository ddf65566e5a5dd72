"""How long the whole book takes to recheck, and the commands that should feel instant.

Run with `python benchmarks/book.py [--against COMMIT]`, on an otherwise idle machine.
"""

import argparse
import io
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from verify.ledger.notebooks import find_notebooks, text_of

REPOSITORY = Path(__file__).resolve().parents[1]
_PROGRESS = re.compile(r"^\[\d+/\d+\] ok +([\d.]+) s  (.*)$", re.MULTILINE)


def timed(checkout: Path, *arguments: str) -> tuple[float, str]:
    """The wall time and standard error of Python, with the package and the book of this checkout."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        sys.exit(f"`python {' '.join(arguments)}` failed in {checkout}:\n{done.stderr}")
    return time.perf_counter() - started, done.stderr


def best_of_five(*arguments: str) -> float:
    return min(timed(REPOSITORY, *arguments)[0] for _ in range(5))


def time_check(name: str, checkout: Path, options: Sequence[str]) -> tuple[float, dict[str, float]]:
    """The wall time of the whole, and that of each notebook."""
    wall, progress = timed(checkout, "-m", "verify", "check", *options)
    runs = sorted((float(seconds), path) for seconds, path in _PROGRESS.findall(progress))
    in_turn = sum(seconds for seconds, _ in runs)
    print(f"{name}: {len(runs)} notebooks in {wall:.0f} s, {wall / in_turn:.2f} of their sum")
    print(f"  slowest: {runs[-1][1]}, {runs[-1][0]:.1f} s", flush=True)
    return wall, {path: seconds for seconds, path in runs}


def code_size(paths: Sequence[Path]) -> str:
    cells = [cell for path in paths for cell in json.loads(path.read_bytes())["cells"]]
    code = [text_of(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    lines = [line for cell in code for line in cell.split("\n")]
    characters = sum(len(line.strip()) for line in lines)
    return f"{len(paths)} notebooks, {len(lines):,} lines, {characters:,} characters"


def print_code_sizes(commit: str, older: Path) -> None:
    before, now = (find_notebooks(checkout / "notebooks") for checkout in (older, REPOSITORY))
    kept = [path for path in now if older / path.relative_to(REPOSITORY) in before]
    for name, paths in {
        f"at {commit}": before,
        "of those chapters now": kept,
        "of all chapters": now,
    }.items():
        print(f"code {name}: {code_size(paths)}")


def unpack(commit: str, folder: Path) -> None:
    done = subprocess.run(["git", "archive", "--", commit], cwd=REPOSITORY, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"cannot unpack {commit}: {done.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", help="only these notebooks, relative to the repository")
    parser.add_argument("--against", metavar="COMMIT", help="also time that commit's check of its own book")
    parser.add_argument("--jobs", default="2", help="notebooks at a time (default: 2)")
    parser.add_argument("--search", action="store_true", help="also time a check that ignores the routes")
    arguments = parser.parse_args()
    options = ["--jobs", arguments.jobs, *arguments.paths]
    with tempfile.TemporaryDirectory(prefix="verify-older-") as folder:
        older = Path(folder).resolve()
        if arguments.against:
            unpack(arguments.against, older)
        now, each = time_check("check", REPOSITORY, options)
        if arguments.against:
            before, each_before = time_check(f"check at {arguments.against}", older, options)
            print(f"check takes {now / before:.2f} times what {arguments.against} takes")
            both = each.keys() & each_before.keys()
            ratio = sum(each[path] for path in both) / sum(each_before[path] for path in both)
            print(f"the {len(both)} notebooks that both have take {ratio:.2f} times as long")
            print_code_sizes(arguments.against, older)
    if arguments.search:
        searching, _ = time_check("check --search", REPOSITORY, ["--search", *options])
        print(f"check --search takes {searching / now:.2f} times what check takes")
    bare = best_of_five("-c", "pass")
    for name, command in {
        "import verify": ("-c", "import verify"),
        "status": ("-m", "verify", "status", *arguments.paths),
        "check --changed, with no change": ("-m", "verify", "check", "--changed", *options),
    }.items():
        seconds = best_of_five(*command)
        print(f"{name}: {seconds:.2f} s, {seconds / bare:.1f} times a bare start of Python")


if __name__ == "__main__":
    main()

"""Running notebooks side by side, each in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from tqdm import tqdm

from verify.ledger.forks import CAN_FORK, IMPORTS_NEURON
from verify.ledger.notebooks import shown_path
from verify.ledger.stored_routes import METADATA_KEY

# "search" is a check that does not follow the stored routes.
Action = Literal["check", "search", "refresh"]

_ENVIRONMENT = {
    # One thread each: notebooks are the unit of parallelism, and sums then round the same everywhere.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONUTF8": "1",
    # SymPy keeps only its last thousand results, and a proof comes back to many more.
    "SYMPY_CACHE_SIZE": "None",
    # glibc would hand each large array back to the system, and fault the next one in again.
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
}
# Not by `-P`, which a kernel would inherit: a notebook may import from its own folder.
_SERVE = (
    "import sys; sys.path[:] = filter(None, sys.path); from verify.ledger.forkserver import serve; serve()"
)


class Run(NamedTuple):
    path: Path
    failure: str | None
    seconds: float


class _Workers:
    """The processes that run notebooks. On Linux each thread has a server, which forks them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[str]] = []
        self._thread = threading.local()
        self._ended = False

    def run(self, action: Action, path: Path, cell_seconds: int) -> Run:
        started = time.perf_counter()
        failure = self._failure(action, path, cell_seconds)
        # An outdated route may skip the only proof, and a skipped attempt cannot explain a failure.
        if failure and action == "check" and METADATA_KEY.encode() in _content(path):
            failure = self._failure("search", path, cell_seconds)
        return Run(path, failure, time.perf_counter() - started)

    def _failure(self, action: Action, path: Path, cell_seconds: int) -> str | None:
        arguments = [action, str(path.absolute()), str(cell_seconds)]
        code, out, err = self._forked(arguments) if CAN_FORK else self._afresh(arguments)
        return (out or f"the run broke off:\n{err[-2000:]}") if code else None

    def end(self) -> None:
        """A worker takes its kernel and solver with it."""
        with self._lock:
            self._ended = True
        for process in self._processes:
            if process.stdin:
                with suppress(OSError):
                    process.stdin.close()
            else:
                process.terminate()
        for process in self._processes:
            process.wait()

    def _afresh(self, arguments: list[str]) -> tuple[int, str, str]:
        worker = self._start(["-P", "-m", "verify.ledger.worker", *arguments], stdin=subprocess.DEVNULL)
        out, err = worker.communicate()
        return worker.returncode, out, err

    def _forked(self, arguments: list[str]) -> tuple[int, str, str]:
        server = getattr(self._thread, "server", None)
        if server is None or server.poll() is not None:
            server = self._thread.server = self._start(["-c", _SERVE], stdin=subprocess.PIPE)
        assert server.stdin and server.stdout and server.stderr
        with suppress(BrokenPipeError):
            print(json.dumps(arguments), file=server.stdin, flush=True)
        if answer := server.stdout.readline():
            code, out, err = json.loads(answer)
            return code, out, err
        return server.wait() or 1, "", server.stderr.read()

    def _start(self, arguments: list[str], stdin: int) -> "subprocess.Popen[str]":
        with self._lock:
            if self._ended:
                raise CancelledError
            process = subprocess.Popen(
                [sys.executable, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                env=os.environ | _ENVIRONMENT,
                # Ctrl-C reaches this process alone, which ends the others in order.
                start_new_session=True,
            )
            self._processes.append(process)
            return process


def _content(path: Path) -> bytes:
    """The worker reports a file that cannot be read."""
    with suppress(OSError):
        return path.read_bytes()
    return b""


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """Python's default is to die at once, without running any `finally`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def run_notebooks(
    action: Action, paths: Sequence[Path], cell_seconds: int, jobs: int | None = None
) -> list[Run]:
    """Check or refresh each notebook, with progress on standard error.

    They start in this order, except that those which import `verify.neuron` come after the rest.
    """
    if not paths:
        return []
    if not CAN_FORK:
        # A first import announces its font cache on stderr, which would count as a cell's output.
        subprocess.run([sys.executable, "-c", "import matplotlib.font_manager"], capture_output=True)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool, workers = ThreadPoolExecutor(jobs or cores), _Workers()
    bar = tqdm(total=len(paths), desc=action, unit="notebook", disable=None, leave=False)
    with _exiting_on_sigterm(), bar as progress:
        try:
            order = sorted(paths, key=lambda path: bool(IMPORTS_NEURON.search(_content(path))))
            started = {path: pool.submit(workers.run, action, path, cell_seconds) for path in order}
            futures = [started[path] for path in paths]
            for count, future in enumerate(as_completed(futures), 1):
                run = future.result()
                outcome = "FAILED" if run.failure else "ok"
                line = f"[{count}/{len(paths)}] {outcome:6} {run.seconds:5.1f} s  {shown_path(run.path)}"
                progress.write(line, file=sys.stderr)
                progress.update()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            workers.end()
            pool.shutdown()
    return [future.result() for future in futures]

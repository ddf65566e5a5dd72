"""Starting a notebook's kernel as a copy of a process that has already paid for the imports."""

import gc
import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

# Elsewhere there is no fork, or the system's libraries do not survive one.
CAN_FORK = sys.platform == "linux"
# That import registers definitions, and a notebook that forgets it must fail as it does in Jupyter.
# So a server imports it only for the notebooks that match, and gets those last.
IMPORTS_NEURON = re.compile(rb'"from verify(\.neuron import | import \*)')
_NO_HISTORY = "--HistoryManager.hist_file=:memory:"


class Fork:
    """A child that runs `work` and exits with its result. It has what Jupyter uses of `Popen`."""

    stdin = stdout = stderr = None

    def __init__(self, work: Callable[[], int]) -> None:
        self.returncode: int | None = None
        self.pid = os.fork()
        if self.pid == 0:
            code = 1
            try:
                code = work()
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(code)

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int | None:
        return self._reap(0)

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def _reap(self, options: int) -> int | None:
        if self.returncode is None:
            # The heartbeat thread or a signal handler may have been first.
            with suppress(ChildProcessError):
                pid, status = os.waitpid(self.pid, options)
                if pid:
                    self.returncode = os.waitstatus_to_exitcode(status)
        return self.returncode


def _become_kernel(reading: int, writing: int) -> int:
    """Wait for the launch, and then do what `python -m ipykernel_launcher` does."""
    os.close(writing)
    with open(reading, "rb") as pipe:
        if not (order := pipe.read()):
            return 0
    arguments, environment, folder = json.loads(order)
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    # SymPy makes many small objects and few cycles.
    gc.set_threshold(200_000, 20, 20)
    # SymPy asks about assumptions in a random order, to show up faults of its own. Any order serves.
    if assumptions := sys.modules.get("sympy.core.assumptions"):
        vars(assumptions)["shuffle"] = lambda facts: None
    from ipykernel.kernelapp import IPKernelApp

    sys.argv = ["ipykernel_launcher", *arguments, *([] if _NO_HISTORY in arguments else [_NO_HISTORY])]
    IPKernelApp.launch_instance(parent_handle=os.getppid())
    return 0


def _shadows_an_import(folder: Path) -> bool:
    """Whether a module beside the notebook has the name of one that a copy would already hold."""
    modules = [path.stem for path in folder.glob("*.py")]
    packages = [path.parent.name for path in folder.glob("*/__init__.py")]
    return not sys.modules.keys().isdisjoint(modules + packages)


@contextmanager
def own_kernel(folder: Path) -> Iterator[None]:
    """The kernel that Jupyter starts inside is a fork if it can be, and ends with this process.

    Enter it before any thread is started.
    """
    from unittest.mock import patch

    from jupyter_client.provisioning import local_provisioner

    launch_afresh = local_provisioner.launch_kernel
    spare: Fork | None = None
    kernels: list[Any] = []
    connection_files: list[Path] = []
    # A kernel that inherits `-P` would not import from the notebook's folder.
    if CAN_FORK and not sys.flags.safe_path and not _shadows_an_import(folder):
        reading, writing = os.pipe()
        spare = Fork(lambda: _become_kernel(reading, writing))
        # A group of its own, which its solver joins, is what Jupyter interrupts and kills.
        os.setpgid(spare.pid, spare.pid)
        os.close(reading)
        kernels.append(spare)

    def launch(command: list[str], **options: Any) -> Any:
        arguments = command[command.index("-f") :]
        connection_files.append(Path(arguments[1]))
        if spare is None or len(connection_files) > 1:
            kernels.append(launch_afresh(command, **options))
            return kernels[-1]
        environment = dict(options.get("env") or os.environ)
        with open(writing, "w", encoding="ascii") as pipe:
            json.dump([arguments, environment, str(folder)], pipe)
        return spare

    def end_kernels() -> None:
        for kernel in kernels:
            if kernel.poll() is None:
                with suppress(OSError, AttributeError):
                    os.killpg(kernel.pid, signal.SIGKILL)
                kernel.kill()
                kernel.wait()
        for path in connection_files:
            path.unlink(missing_ok=True)

    def terminated(number: int, _: Any) -> None:
        # pytest would catch an exception and carry on.
        end_kernels()
        os._exit(128 + number)

    previous = signal.signal(signal.SIGTERM, terminated)
    try:
        with patch.object(local_provisioner, "launch_kernel", launch):
            yield
    finally:
        end_kernels()
        signal.signal(signal.SIGTERM, previous)

"""Serving a built book to this machine alone. A browser starts no worker from `file://`."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from verify.ledger.project import UsageError


class _Handler(SimpleHTTPRequestHandler):
    # Not left to the system's table of types: a browser refuses a module or WebAssembly under another.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def handle(self) -> None:
        # Stop ends a download.
        with suppress(ConnectionError):
            super().handle()


class Server(ThreadingHTTPServer):
    """Bound to loopback. Port 0 stands for any that is free."""

    request_queue_size = 64

    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UsageError(f"cannot serve on port {port} ({error.strerror}): choose another") from error
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def serve(self, site: Path) -> None:
        self.RequestHandlerClass = partial(_Handler, directory=str(site))
        self.serve_forever()

"""What goes wrong before a live book is built is reported by its cause."""

import sys

import pytest

from verify.ledger.project import UsageError
from verify.render.live import fetching
from verify.render.live.serving import Server


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path / "cache/verify/live"


def test_without_node(cli, companion):
    result = cli("book", companion, "--live")
    assert result.code == 2
    assert "needs Node.js and npm" in result.err


def test_a_download_with_another_hash_is_refused_and_not_kept(tmp_path, cache):
    (npm := tmp_path / "npm").write_text(f"#!{sys.executable}\nopen('pyodide.tgz', 'w').write('other')\n")
    npm.chmod(0o755)
    with pytest.raises(UsageError, match="does not have the pinned hash"):
        fetching.pyodide()
    assert list(cache.iterdir()) == []


def test_the_server_is_on_loopback_and_a_busy_port_is_named(cli, companion):
    with Server(0) as server:
        assert server.server_address[0] == "127.0.0.1"
        result = cli("book", companion, "--serve", server.server_port)
    assert result.code == 2
    assert f"cannot serve on port {server.server_port}" in result.err

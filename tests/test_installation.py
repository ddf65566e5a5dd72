"""The package works outside the checkout, and writes nothing into its installation."""

import json
import os
import subprocess
import sys

import pytest

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def install(source, folder):
    """Install into a folder of its own, and return a way to run that copy from an empty one."""
    site, elsewhere = folder / "site", folder / "elsewhere"
    elsewhere.mkdir()
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source], check=True)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, "-m", "verify", *arguments]
        return subprocess.run(command, cwd=elsewhere, env=environment, capture_output=True, text=True)

    return site, run


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def assert_bundled(run, site):
    claims = json.loads(run("status", "--json").stdout)["claims"]
    assert sum(not claim["id"].startswith("ours/") for claim in claims) == 64
    assert (site / "verify/bundled/notebooks/released-forms.json").is_file()
    assert all(claim["notebook"].startswith(str(site)) for claim in claims)


def test_the_wheel(repository, tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, repository], check=True)
    site, run = install(next(tmp_path.glob("*.whl")), tmp_path)
    before = snapshot(site)
    assert_bundled(run, site)
    for arguments in (["check", "dktz22/claim-39"], ["book"], ["new", "mine"], ["status", "mine"]):
        result = run(*arguments)
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "elsewhere/_build/html/claims/dktz22/claim-39.html").exists()
    assert (tmp_path / "elsewhere/mine/.github/workflows/verify.yml").exists()
    assert "read-only" in run("refresh").stderr
    assert snapshot(site) == before


def test_a_git_url(repository, tmp_path):
    if not (repository / ".git").exists():
        pytest.skip("not a git checkout")
    site, run = install(f"git+{repository.as_uri()}", tmp_path)
    assert_bundled(run, site)

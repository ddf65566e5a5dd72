"""A live companion with Claim 36's chapter, served on loopback and used in Chromium."""

import json
import os
import shutil
import threading
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from verify.render.building import build_book
from verify.render.live.serving import Server
from verify.starter import write_companion

CLAIM_36 = "notebooks/03-tail-bounds.html"


@pytest.fixture(scope="module")
def site(repository, tmp_path_factory):
    if missing := [program for program in ("chromium", "node", "npm") if not shutil.which(program)]:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"not on the path: {missing}")
    folder = tmp_path_factory.mktemp("live") / "mon café"
    write_companion(folder)
    chapter = json.loads((repository / "notebooks/foundations/03-tail-bounds.ipynb").read_bytes())
    # Its prose links to other chapters.
    chapter["cells"] = [cell for cell in chapter["cells"] if cell["cell_type"] == "code"]
    (folder / "notebooks/03-tail-bounds.ipynb").write_text(json.dumps(chapter))
    chapter["cells"] = [chapter["cells"][-1] | {"source": "import scipy  # </textarea>", "outputs": []}]
    (folder / "notebooks/04 only local.ipynb").write_text(json.dumps(chapter))
    return build_book(folder, live=True).parent


@pytest.fixture(scope="module")
def url(site):
    # Below the root, as on GitHub Pages.
    with Server(0) as server:
        threading.Thread(target=server.serve, args=[site.parent], daemon=True).start()
        yield f"{server.url}{site.name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(site):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Tab:
    """Notes each script error, and each request, the worker's too."""

    def __init__(self, context):
        self.requests, self.errors = [], []
        context.on("request", lambda request: self.requests.append(request.url))
        self.page = context.new_page()
        self.page.set_default_timeout(300_000)
        self.page.on("pageerror", self.errors.append)
        self.editor, self.status, self.output = map(
            self.page.locator, (".verify-live textarea", ".live-status", ".live-output")
        )

    def press(self, name):
        self.page.locator(".verify-live").get_by_role("button", name=name).click()

    def run(self, source=None):
        if source is not None:
            self.editor.fill(source)
        self.press("Run")
        self.page.wait_for_selector(".verify-live:not([data-state=running])")
        return self.output.text_content()

    def has_asked_for_python(self):
        return any("worker.js" in each or "pyodide" in each for each in self.requests)


@pytest.fixture
def tab(browser, url):
    with browser.new_context() as context:
        tab = Tab(context)
        yield tab
    assert tab.errors == []
    assert [each for each in tab.requests if not each.startswith((url, "data:", "blob:", "file:"))] == []


def test_claim_36_with_new_values(tab, url):
    tab.page.goto(url + CLAIM_36)
    source = tab.editor.input_value()
    assert tab.page.locator(".tag_live-stored table").is_visible()
    assert not tab.has_asked_for_python()
    # Under the Gaussian, A = exp(b²/2) erfc(b/√2).
    gaussian = source.replace('name = "disc"', 'name = "Gaussian"')
    assert "0.336204" in tab.run(gaussian.replace("rate = 25", "rate = 2"))
    assert tab.output.locator("table mjx-container").count() == 9
    assert not tab.page.locator(".tag_live-stored table").is_visible()
    assert any(each.endswith("pyodide.asm.wasm") for each in tab.requests)
    asked = len(tab.requests)
    assert "0.233641" in tab.run(gaussian.replace("rate = 25", "rate = sp.pi"))
    assert "Outside the hypotheses" in tab.run(source.replace("rate = 25", "rate = -1"))
    assert [each for each in tab.requests[asked:] if "/live/" in each.removeprefix(url)] == []
    tab.press("Reset")
    assert tab.editor.input_value() == source


def test_a_lemma_is_proved_refuted_and_stopped(tab, url):
    tab.page.goto(url + "check-a-lemma.html")
    assert "Proved" in tab.run()
    tab.press("False: a cross term")
    assert "Refuted" in tab.run()
    assert tab.output.locator("mjx-container").count() == 2
    assert tab.run("print(1)\n1 / 0").endswith("----> 2 1 / 0\n\nZeroDivisionError: division by zero")

    assert not tab.page.locator(".live-wide").count()
    tab.run("sp.Integer(7) ** 400")
    assert tab.page.locator(".live-wide").count()

    markup = '<img src="missing.png" onerror="document.title = 1"><a href="index.html">$x$</a>'
    assert tab.run(f"print({markup!r})") == markup + "\n"
    tab.run(f"from IPython.display import HTML\nequation(r'\\href{{index.html}}{{x}}')\nHTML({markup!r})")
    assert tab.output.locator("img, [href], [onerror]").count() == 0

    tab.editor.fill("while True:\n    print('turning')")
    tab.press("Run")
    expect(tab.output).to_contain_text("turning", timeout=60_000)
    [worker] = tab.page.workers
    with worker.expect_event("close"):
        tab.press("Stop")
    assert tab.status.inner_text().startswith("Stopped")
    assert tab.run("6 * 7") == "42"


def test_a_link_carries_its_input_and_does_not_run_it(tab, url):
    source = "# </textarea><b>é & 100% \\(x\\)\nprove(x**2 >= 0)"
    tab.page.goto(url + "check-a-lemma.html")
    tab.editor.fill(source)
    tab.press("Copy link")
    link = tab.page.url
    tab.page.goto("about:blank")
    tab.page.goto(link, wait_until="networkidle")
    assert tab.editor.input_value() == source
    assert "has not been run" in tab.status.inner_text()
    assert not tab.has_asked_for_python()
    tab.page.goto(url + "check-a-lemma.html#code=%E0%")
    expect(tab.status).to_contain_text("damaged")


def test_a_page_says_why_it_cannot_run(tab, url, site):
    tab.page.goto(url + quote("notebooks/04 only local.html"))
    assert "It needs SciPy" in tab.page.locator(".live-local").inner_text()
    assert tab.editor.count() == 0
    tab.page.goto((site / CLAIM_36).as_uri())
    assert "only from a web server" in tab.status.inner_text()
    tab.page.context.route("**/sympy-*.zip", lambda route: route.fulfill(status=404))
    tab.page.goto(url + CLAIM_36)
    assert "answered 404" in tab.run()


def test_the_download_is_small_and_the_starter_is_live(site):
    files = [path for path in (site / "_static/live").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 45e6
    assert "<textarea" in (site / "notebooks/01-moments.html").read_text(encoding="utf-8")

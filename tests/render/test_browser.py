"""Every page of the book, opened from file:// in Chromium as a reader would."""

import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from verify.render.building import build_book

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 700}

INSPECT = """() => ({
  broken: [...document.querySelectorAll(
    '.math:not(:has(mjx-container)), mjx-merror, g[data-mml-node=merror], g[data-mml-node=mtext][fill=red], '
    + 'mjx-mtext[style*="color: red"]')].map(node => node.textContent.slice(0, 120)),
  raw: (() => {
    const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (!node.parentElement.closest('pre, code, script, style, mjx-container, svg')
          && /\\$|\\\\[a-zA-Z(\\[]/.test(node.data)) found.push(node.data.slice(0, 120));
    }
    return found;
  })(),
  mute: [...document.querySelectorAll('article img')]
    .filter(i => i.alt.length < 20 || /_images/.test(i.alt))
    .map(i => i.src),
  ids: [...document.querySelectorAll('[id]')].map(node => node.id),
  links: [...document.querySelectorAll('a[href]')].map(a => new URL(a.getAttribute('href'), location).href),
})"""
REDRAW = "Promise.all([...document.querySelectorAll('.js-plotly-plot')].map(p => Plotly.Plots.resize(p)))"
# The theme clips what is too wide, so look for lost content as well as for a page that scrolls.
OVERFLOW = """() => Math.max(...[document.documentElement, document.querySelector('.bd-article-container')]
  .map(box => box.scrollWidth - box.clientWidth))"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("chromium is not on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def site(browser, repository, tmp_path_factory):
    return build_book(repository, tmp_path_factory.mktemp("book")).parent


class Reader:
    """A browser tab that notes every script error, and blocks and notes every network request."""

    def __init__(self, browser):
        self.faults = []
        self.tab = browser.new_context(viewport=DESKTOP, offline=True).new_page()
        self.tab.set_default_timeout(180_000)
        self.tab.on("pageerror", lambda error: self.note(f"script error: {error}"))
        self.tab.on("requestfailed", lambda request: self.note(f"failed request: {request.url}"))
        self.tab.on("request", self._requested)

    def _requested(self, request):
        if urlsplit(request.url).scheme not in ("file", "data", "blob"):
            self.note(f"network request: {request.url}")

    def note(self, fault):
        self.faults.append(f"{self.tab.url}: {fault}")

    def open(self, path, query=""):
        self.tab.goto(path.as_uri() + query)
        self.tab.evaluate(
            "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"
        )

    def inspect(self, pages):
        ids, links = {}, {}
        for path in pages:
            self.tab.set_viewport_size(DESKTOP)
            self.open(path)
            seen = self.tab.evaluate(INSPECT)
            ids[path], links[path] = set(seen["ids"]), set(seen["links"])
            for key, fault in (
                ("broken", "broken mathematics"),
                ("raw", "untypeset"),
                ("mute", "no alt text"),
            ):
                for detail in seen[key]:
                    self.note(f"{fault}: {detail}")
            self.tab.evaluate(
                "document.querySelectorAll('article details').forEach(fold => fold.open = true)"
            )
            for viewport in (DESKTOP, PHONE):
                self.tab.set_viewport_size(viewport)
                self.tab.evaluate(REDRAW)
                if self.tab.evaluate(OVERFLOW) > 1:
                    self.note(f"sideways scrolling at {viewport['width']} px")
        for path, urls in links.items():
            for url in (urlsplit(url) for url in urls if url.startswith("file:")):
                target, fragment = Path(unquote(url.path)), unquote(url.fragment)
                if not target.exists() or (fragment and fragment not in ids.get(target, [fragment])):
                    self.faults.append(f"{path}: dead link: {url.geturl()}")


@pytest.fixture
def reader(browser):
    reader = Reader(browser)
    yield reader
    reader.tab.context.close()


def test_every_page(site, reader):
    pages = [path for path in sorted(site.rglob("*.html")) if "_static" not in path.parts]
    assert len(pages) > 100
    reader.inspect(pages)
    assert not reader.faults, "\n".join(reader.faults)


def test_the_inspection_finds_planted_faults(site, reader):
    planted = site / "_static/planted.html"
    faults = (
        r'<span class="math">\(\frac{1\)</span><p>$x$</p><a href="index.html#nowhere.html"></a>'
        '<p style="width:3000px">wide</p><img src="http://127.0.0.1:9/pixel.png"><script>missing()</script>'
    )
    text = (site / "index.html").read_text(encoding="utf-8").replace("</h1>", f"</h1>{faults}")
    planted.write_text(text.replace('="_static/', '="'), encoding="utf-8")
    reader.inspect([planted])
    for kind in ("broken", "untypeset", "no alt", "sideways", "dead link", "network", "script error"):
        assert any(kind in fault for fault in reader.faults), kind


@pytest.mark.parametrize("query", ["Lemma 61", "Lemma 54"])
def test_search_finds_a_claim_under_either_number(site, reader, query):
    reader.open(site / "index.html")
    reader.open(site / "search.html", "?q=" + query.replace(" ", "+"))
    found = reader.tab.locator("ul.search li a").first.get_attribute("href")
    assert f"claims/dktz22/lemma-{query[-2:]}.html" in found


def test_a_node_of_the_graph_leads_to_its_card(site, reader):
    reader.open(site / "book/generated/graph.html")
    reader.tab.click("#node-dktz22-claim-39")
    assert "false as printed" in reader.tab.locator(".verify-card").inner_text()
    assert reader.tab.url.endswith("claims/dktz22/claim-39.html")


def test_each_slider_changes_its_figure(site, reader):
    reader.open(site / "notebooks/start/01-explore.html")
    rails = reader.tab.locator(".slider-rail-touch-rect")
    shown = """() => [...document.querySelectorAll('.js-plotly-plot')]
      .map(plot => plot.data.map(trace => +(trace.visible !== false && trace.opacity !== 0))).join()"""
    assert rails.count() == 4
    for rail in rails.all():
        before = reader.tab.evaluate(shown)
        rail.scroll_into_view_if_needed()
        rail.click(position={"x": rail.bounding_box()["width"] - 12, "y": 10}, force=True)
        reader.tab.wait_for_function(f"before => ({shown})() !== before", arg=before)
    assert not reader.faults

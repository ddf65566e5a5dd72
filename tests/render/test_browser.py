"""The book, opened from file:// in Chromium and in Firefox as a reader would."""

import re
from html import unescape
from os.path import normpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

import networkx as nx
import pytest

from verify.ledger.project import Project
from verify.render.graph import dependency_graph
from verify.render.words import label

DESKTOP, PHONE = 1280, 390

INSPECT = """() => ({
  broken: [...document.querySelectorAll(
    '.math:not(:has(mjx-container)), mjx-merror, g[data-mml-node=merror], g[data-mml-node=mtext][fill=red], '
    + 'mjx-mtext[style*="color: red"]')]
    .filter(node => !node.closest('details:not([open])')).map(node => node.textContent.slice(0, 120)),
  raw: (() => {
    const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (!node.parentElement.closest('pre, code, script, style, mjx-container, svg, details:not([open])')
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
# The theme clips what is too wide, so look for lost content as well as for a page that scrolls.
OVERFLOW = """() => Math.max(...[document.documentElement, document.querySelector('.bd-article-container')]
  .map(box => box.scrollWidth - box.clientWidth))"""

# A formula is cut if any box around it hides a part of it. Then that box has to say so, and to scroll.
CUT = """() => [...document.querySelectorAll('article mjx-container > mjx-math')].flatMap(math => {
  if (!math.checkVisibility()) return [];
  const {left, right} = math.getBoundingClientRect();
  for (let box = math.parentElement; box; box = box.parentElement) {
    const edges = box.getBoundingClientRect(), overflow = getComputedStyle(box).overflowX;
    if (overflow === 'visible' || (left > edges.left - 3 && right < edges.right + 3)) continue;
    const marked = overflow === 'auto' && box.previousElementSibling?.matches('.verify-more');
    return [{marked: Boolean(marked), text: math.parentElement.textContent.slice(0, 80)}];
  }
  return [];
})"""
UNFOLD = """async folds => {
  document.querySelectorAll(folds).forEach(fold => fold.open = true);
  await verifyFitted();
}"""


def inspect(reader, pages):
    ids, links = {}, {}
    for path, folds in pages.items():
        reader.open(path)
        reader.run(UNFOLD, folds)
        seen = reader.run(INSPECT)
        ids[path], links[path] = set(seen["ids"]), set(seen["links"])
        for key, fault in (("broken", "broken mathematics"), ("raw", "untypeset"), ("mute", "no alt text")):
            for detail in seen[key]:
                reader.note(f"{fault}: {detail}")
        for width in (DESKTOP, PHONE):
            reader.resize(width)
            if reader.run(OVERFLOW) > 1:
                reader.note(f"sideways scrolling at {width} px")
            for cut in reader.run(CUT):
                if not cut["marked"]:
                    reader.note(f"a cut formula looks whole at {width} px: {cut['text']}")
    for path, urls in links.items():
        for url in (urlsplit(url) for url in urls if url.startswith("file:")):
            target, fragment = Path(unquote(url.path)), unquote(url.fragment)
            if not target.exists() or (fragment and fragment not in ids.get(target, [fragment])):
                reader.faults.append(f"{path}: dead link: {url.geturl()}")


def planted(book, name, html):
    path = book / f"_{name}.html"
    text = (book / "index.html").read_text(encoding="utf-8").replace("</h1>", f"</h1>{html}")
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def project(repository):
    return Project([str(repository / "notebooks")])


def pages_of(book):
    return [path for path in sorted(book.rglob("*.html")) if not str(path.relative_to(book)).startswith("_")]


def test_every_chapter_and_page_of_text(book, chromium_reader):
    # Each card stands in its chapter. Laying out every proof too would take minutes, so a few are unfolded.
    folds = "article details:not(.verify-card details)"
    pages = {path: folds for path in pages_of(book) if not path.is_relative_to(book / "claims")}
    for name in ("dktz22/thm-12", "dktz22/thm-8", "fcg20/thm-e.1"):
        pages[book / f"claims/{name}.html"] = "article details"
    assert len(pages) > 60
    inspect(chromium_reader, pages)
    assert not chromium_reader.faults, "\n".join(chromium_reader.faults)


def test_every_formula_is_valid_tex_folded_or_not(book, chromium_reader):
    formula = re.compile(r'class="math [^>]*>\s*\\[(\[]([^<]*)\\[)\]]\s*</')
    found = {tex for path in pages_of(book) for tex in formula.findall(path.read_text(encoding="utf-8"))}
    assert len(found) > 3000
    chromium_reader.open(book / "index.html")
    invalid = """async formulas => {
      const found = [];
      for (const tex of formulas)
        if (/<merror|mathcolor="red"/.test(await MathJax.tex2mmlPromise(tex))) found.push(tex);
      return found;
    }"""
    slips = [r"\frac{1", r"\nosuchmacro"]
    assert chromium_reader.run(invalid, [*map(unescape, found), *slips]) == slips


def test_every_link_has_a_target(book):
    texts = {path: path.read_text(encoding="utf-8") for path in pages_of(book)}
    ids = {path: set(re.findall(r' id="([^"]*)"', text)) for path, text in texts.items()}
    for path, text in texts.items():
        for url in map(urlsplit, map(unescape, set(re.findall(r'<a [^>]*?href="([^"]*)"', text)))):
            target = Path(normpath(path.parent / unquote(url.path))) if url.path else path
            assert url.scheme or target.exists(), (path, url)
            assert url.scheme or unquote(url.fragment) in {"", *ids.get(target, ())}, (path, url)


def test_a_page_of_each_kind_in_firefox(book, firefox):
    names = [
        "index",
        "claims/dktz22/lemma-40",
        "notebooks/start/01-explore",
        "notebooks/bounded/08-realizable",
    ]
    names += [f"book/generated/{name}" for name in ("status", "definitions", "graph")]
    firefox.faults.clear()
    inspect(firefox, {book / f"{name}.html": "article details:not(.verify-card details)" for name in names})
    assert not firefox.faults, "\n".join(firefox.faults)


def test_the_inspection_finds_planted_faults(book, chromium_reader):
    faults = (
        r'<span class="math">\(\frac{1\)</span><p>$x$</p><a href="#nowhere"></a>'
        '<p style="width:3000px">wide</p><img src="http://127.0.0.1:9/pixel.png"><script>missing()</script>'
        r'<div style="width:30px;overflow:hidden"><p style="width:300px" class="math">\(a + b + c\)</p></div>'
    )
    inspect(chromium_reader, {planted(book, "planted", faults): "details"})
    for kind in (
        "broken",
        "untypeset",
        "no alt",
        "sideways",
        "dead link",
        "network",
        "script error",
        "a cut",
    ):
        assert any(kind in fault for fault in chromium_reader.faults), kind


def test_wide_formulas_are_broken_and_what_cannot_be_is_marked(book, reader):
    terms = " + ".join(f"a_{{{n}}} b" for n in range(24))
    breakable = [
        terms,
        rf"\mathbb E\left[\left({terms}\right)^2\right] \le 1",
        rf"\frac{{{terms}}}{{2}}",
        rf"f = \begin{{cases}} {terms} &amp; \text{{for }} x > 0 \\ 0 &amp; \text{{otherwise}} \end{{cases}}",
        rf"\begin{{aligned}} f &amp;= {terms} \\ &amp;= 0 \end{{aligned}}",
        rf"\left.F(w)\right|_{{g = {terms}}}",
        rf"\text{{{'some words ' * 20}}}",
    ]
    html = "".join(rf'<div class="math">\[{each}\]</div>' for each in breakable)
    html += rf'<p>Inline, <span class="math">\({terms}\)</span>.</p>'
    html += rf'<details><summary>Fold</summary><div class="math">\[{terms}\]</div></details>'
    html += rf'<p>A root, <span class="math">\(\sqrt{{{"z" * 50}}}\)</span>.</p>'
    reader.open(planted(book, "wide", html), width=PHONE)
    reader.run(UNFOLD, "details")
    breaks = "() => document.querySelectorAll('verify-break').length"
    assert [(cut["marked"], cut["text"][:3]) for cut in reader.run(CUT)] == [(True, "zzz")]
    on_a_phone = reader.run(breaks)
    reader.resize(DESKTOP)
    assert not reader.run(CUT) and not reader.texts(".verify-more")
    assert 0 < reader.run(breaks) < on_a_phone


@pytest.mark.parametrize(
    ("page", "width"),
    [
        ("notebooks/foundations/03-tail-bounds", PHONE),
        ("claims/dktz22/lemma-40", PHONE),
        ("notebooks/sigmoidal/02-landscape", DESKTOP),
    ],
)
def test_derivations_need_no_scrolling(book, reader, page, width):
    reader.open(book / f"{page}.html", width=width)
    assert not reader.run(CUT.replace("article mjx-container", "article mjx-container:not(table *)"))


def test_search_answers_a_number_with_its_card(book, reader):
    for query, name in {
        "40": "dktz22/lemma-40",
        "3.5": "fcg20/lemma-3.5",
        "Thm 8": "dktz22/thm-8",
        "dktz22 Lemma 40": "dktz22/lemma-40",
        "theorem E.1 of fcg20": "fcg20/thm-e.1",
        "dktz22/lemma-61": "dktz22/lemma-61",
    }.items():
        reader.open(book / "search.html", "?q=" + query.replace(" ", "+"))
        assert reader.paths(".verify-found a") == [book / f"claims/{name}.html"], query
        assert not reader.texts("#search-results li")
    for query, near in {"Lemma+99": [], "Lemma+36": ["Claim 36 of dktz22"]}.items():
        reader.open(book / "search.html", f"?q={query}")
        assert "no such card" in reader.texts(".verify-found p")[0]
        assert reader.texts(".verify-found a") == near


def test_search_still_finds_words(book, chromium_reader):
    chromium_reader.open(book / "search.html", "?q=ramp")
    chromium_reader.tab.locator("ul.search li a").first.wait_for()
    assert not chromium_reader.texts(".verify-found")


def test_the_status_table_filters_and_sorts(book, reader):
    def rows():
        cells = reader.texts(".verify-status tbody td")
        return [tuple(cells[start : start + 5]) for start in range(0, len(cells), 6)]

    reader.open(book / "book/generated/status.html")
    every = rows()
    for name, value, keeps in (
        ("paper", "fcg20", lambda row: row[0] == "fcg20"),
        ("verdict", "false", lambda row: row[2].startswith("false as")),
        ("severity", "breaks a result", lambda row: row[3] == "breaks a result"),
        ("trust", "fully checked", lambda row: row[4] == "proved, fully checked"),
    ):
        reader.choose(f"select[name={name}]", value)
        assert rows() == [*filter(keeps, every)] and 0 < len(rows()) < len(every)
        reader.choose(f"select[name={name}]", "")
    for key, column, first, last in (
        ("paper", 0, "dktz22", "fcg20"),
        ("verdict", 2, "false as", "false (own"),
        ("severity", 3, "breaks", ""),
        ("trust", 4, "", "proved, fully"),
    ):
        reader.run("key => document.querySelector(`th[data-key=${key}] button`).click()", key)
        assert rows()[0][column].startswith(first) and rows()[-1][column].startswith(last)
        assert sorted(rows()) == sorted(every) and rows()[0][column] != rows()[-1][column]
    reader.choose("select[name=paper]", "dktz22")
    reader.choose("select[name=verdict]", "open")
    chosen = rows()
    reader.open(book / "book/generated/status.html", reader.run("() => location.search"), width=PHONE)
    assert rows() == chosen and {(row[0], row[2]) for row in chosen} == {("dktz22", "open")}


def test_no_arrow_runs_through_a_box(book, reader):
    reader.open(book / "book/generated/graph.html")
    crossings = """() => [...document.querySelectorAll('.edge')].map(edge => {
      const boxes = [...edge.ownerSVGElement.querySelectorAll('rect')].map(rect => rect.getBBox());
      for (let at = 0, length = edge.getTotalLength(); at < length; at += 8) {
        const {x, y} = edge.getPointAtLength(at);
        if (boxes.some(b => x > b.x && x < b.x + b.width && y > b.y + 1 && y < b.y + b.height - 1))
          return `${edge.dataset.start} to ${edge.dataset.end}`;
      }
    })"""
    found = reader.run(crossings)
    assert len(found) > 50 and not any(found)


def test_the_graph_lights_and_lists_every_ancestor(book, project, reader):
    graph = dependency_graph([s for s in project.statements if s["id"].startswith("dktz22/")], project.ledger)
    reader.open(book / "book/generated/graph.html")
    reader.choose(".verify-listing select", "dktz22/thm-12")
    above, below = nx.ancestors(graph, "dktz22/thm-12"), nx.descendants(graph, "dktz22/thm-12")
    assert "dktz22/claim-39" in above
    assert set(reader.texts(".verify-listing p:first-child a")) == set(map(label, above))
    assert set(reader.texts("a.lit text:not(.verdict)")) == set(map(label, {*above, *below, "dktz22/thm-12"}))


def test_a_node_of_the_graph_leads_to_its_card(book, chromium_reader):
    chromium_reader.open(book / "book/generated/graph.html")
    tab = chromium_reader.tab
    tab.hover("#node-dktz22-claim-39")
    tab.locator(".verify-listing a", has_text="Theorem 12").wait_for()
    tab.click("#node-dktz22-claim-39")
    assert "false as printed" in tab.locator(".verify-card").inner_text()
    assert tab.url.endswith("claims/dktz22/claim-39.html")


@pytest.mark.parametrize(
    ("page", "fragment", "target"),
    [
        ("claims/dktz22/thm-12", "dktz22-thm-12--2", "dktz22-thm-12--2"),
        ("claims/dktz22/thm-12", "explicit-1", "dktz22-thm-12--explicit-1"),
        ("notebooks/foundations/04-weighted-norm", "dktz22-lemma-59", "dktz22-lemma-59"),
    ],
)
def test_a_link_lands_on_its_part(book, reader, page, fragment, target):
    reader.open(book / f"{page}.html", f"#{fragment}", width=PHONE)
    assert 0 <= reader.run("id => document.getElementById(id).getBoundingClientRect().top", target) < 200
    assert reader.texts(f"#{target} div.math mjx-container")


SHOWN = """() => [...document.querySelectorAll('.js-plotly-plot')]
  .map(plot => plot.data.map(trace => +(trace.visible !== false && trace.opacity !== 0))).join()"""


def test_each_slider_takes_the_keyboard_and_changes_its_figure(book, chromium_reader):
    chromium_reader.open(book / "notebooks/start/01-explore.html")
    tab = chromium_reader.tab
    sliders = tab.get_by_role("slider")
    assert sliders.count() == 4
    sliders.first.focus()
    tab.keyboard.press("Tab")
    assert tab.evaluate("document.activeElement.labels[0].textContent") == "ρ = 0"
    for slider in sliders.all():
        before = tab.evaluate(SHOWN)
        slider.press("ArrowRight")
        tab.wait_for_function(f"before => ({SHOWN})() !== before", arg=before)
    assert not chromium_reader.faults


def test_a_swipe_over_a_figure_scrolls_the_page(book, chromium_reader):
    chromium_reader.open(book / "notebooks/start/01-explore.html", width=PHONE)
    tab = chromium_reader.tab
    plot = tab.locator("#plot-1")
    plot.evaluate("plot => plot.scrollIntoView({block: 'center', behavior: 'instant'})")
    before, touch = tab.evaluate("scrollY"), tab.context.new_cdp_session(tab)
    for kind, heights in (("touchStart", [500]), ("touchMove", range(480, 280, -20))):
        for y in heights:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.wait_for_function("before => scrollY > before + 100", arg=before)
    assert plot.evaluate("plot => plot.layout.yaxis.range") == [-2, 2]


def test_a_chapter_says_how_to_run_it_and_the_sidebar_has_numbers(book, chromium_reader):
    chromium_reader.open(book / "notebooks/start/01-explore.html")
    assert "pip install" in chromium_reader.texts(".verify-download")[0]
    titles = " ".join(chromium_reader.texts(".bd-sidebar-primary a.reference"))
    assert [
        name for name in ("ramp", "Claim 36", "Fact 28", "Lemma 59", "Remark 11") if name not in titles
    ] == []

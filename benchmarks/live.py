"""What a reader of a live book waits for: `python benchmarks/live.py [--all] [SITE]`, with Chromium.

Each page is opened in a fresh profile and served from loopback, so the times leave out the network.
"""

import argparse
import shutil
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Browser, sync_playwright

from verify.render.live.serving import Server

PAGES = ["check-a-lemma.html", "notebooks/foundations/03-tail-bounds.html"]
# The stored output and the live one, as text.
SAME = """() => {
  document.querySelectorAll(".copybtn").forEach((button) => button.remove());
  const text = (css) => [...document.querySelectorAll(css)].map((node) => node.textContent).join("");
  return [".tag_live-stored .cell_output", ".live-output"].map((each) => text(each).replace(/\\s/g, ""));
}"""


def cpu_seconds(browser: Browser) -> float:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return float(sum(each["cpuTime"] for each in processes))


def measure(browser: Browser, url: str) -> str:
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(600_000)
        page.goto(url)
        page.evaluate("async () => { await MathJax.startup.promise }")
        responses: list[Any] = []
        context.on("response", lambda response: responses.append(response))
        times = []
        for _ in range(2):
            cpu, started = cpu_seconds(browser), time.perf_counter()
            page.click(".live-run")
            page.wait_for_selector(".verify-live:not([data-state=running])")
            times.append(
                f"{time.perf_counter() - started:5.1f} s ({cpu_seconds(browser) - cpu:.1f} s of CPU)"
            )
        megabytes = sum(int(each.headers.get("content-length", 0)) for each in responses) / 1e6
        stored, live = page.evaluate(SAME)
        note = "" if stored in ("", live) else f"  differs from the stored output: {live[:300]}"
        return f"{megabytes:5.1f} MB  first {times[0]}  second {times[1]}{note}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=Path("book/_build/live"))
    parser.add_argument("--all", action="store_true", help="every live page, not only two")
    arguments = parser.parse_args()
    site: Path = arguments.site
    found = (path for path in sorted(site.rglob("*.html")) if b'class="verify-live"' in path.read_bytes())
    pages = [path.relative_to(site).as_posix() for path in found] if arguments.all else PAGES
    with Server(0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve, args=[site], daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in pages:
            print(f"{name:45} {measure(browser, server.url + quote(name))}", flush=True)
        server.shutdown()


if __name__ == "__main__":
    main()

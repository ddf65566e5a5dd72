"""The book, and readers of it in Chromium and in Firefox."""

import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import websocket
from playwright.sync_api import sync_playwright

from verify.render.building import build_book

PATIENCE = 300  # seconds; only a hang takes this long


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"{names[0]} is not on the path")
    return path


@pytest.fixture(scope="session")
def book(repository, tmp_path_factory):
    program("chromium", "firefox-esr", "firefox")
    return build_book(repository, tmp_path_factory.mktemp("book")).parent


class Reader:
    """A tab that notes every script error and every request to the network."""

    def note(self, fault):
        self.faults.append(f"{self.url}: {fault}")

    def requested(self, url):
        if urlsplit(url).scheme not in ("file", "data", "blob"):
            self.note(f"network request: {url}")

    def open(self, path, query="", width=1280):
        self.url = path.as_uri() + query
        self.set_width(width)
        self.go("about:blank")
        self.go(self.url)
        self.run("() => verifyFitted()")

    def resize(self, width):
        self.set_width(width)
        self.run(
            """async width => {
              while (innerWidth !== width) await new Promise(requestAnimationFrame);
              const plots = [...document.querySelectorAll('.js-plotly-plot')];
              await Promise.all(plots.map(plot => Plotly.relayout(plot, {autosize: true})));
              await verifyFitted();
            }""",
            width,
        )

    def texts(self, selector):
        return self.run(
            "query => [...document.querySelectorAll(query)].filter(node => node.checkVisibility())"
            ".map(node => node.textContent.trim())",
            selector,
        )

    def paths(self, selector):
        links = self.run("query => [...document.querySelectorAll(query)].map(link => link.href)", selector)
        return [Path(unquote(urlsplit(link).path)) for link in links]

    def choose(self, selector, value):
        self.run(
            """([query, value]) => {
              const select = document.querySelector(query);
              select.value = value;
              if (select.value !== value) throw new Error(`no option ${value}`);
              for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, {bubbles: true}));
            }""",
            [selector, value],
        )


class Chromium(Reader):
    def __init__(self, browser, **options):
        self.faults, self.url = [], ""
        self.tab = browser.new_context(offline=True, **options).new_page()
        self.tab.set_default_timeout(PATIENCE * 1000)
        self.tab.on("pageerror", lambda error: self.note(f"script error: {error}"))
        self.tab.on("requestfailed", lambda request: self.note(f"failed request: {request.url}"))
        self.tab.on("request", lambda request: self.requested(request.url))
        self.go, self.run = self.tab.goto, self.tab.evaluate

    def set_width(self, width):
        self.tab.set_viewport_size({"width": width, "height": 800})


class Firefox(Reader):
    """Driven by its own WebDriver BiDi: Playwright sends commands that Debian's Firefox does not know."""

    def __init__(self, address):
        self.faults, self.url, self._ids = [], "", itertools.count()
        self.socket = websocket.create_connection(
            f"{address}/session", timeout=PATIENCE, suppress_origin=True, http_no_proxy=["127.0.0.1"]
        )
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self._send("session.subscribe", events=events, contexts=[self._tab])

    def _send(self, method, **params):
        self.socket.send(json.dumps({"id": (number := next(self._ids)), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != number:
            if message["method"] == "network.beforeRequestSent":
                self.requested(message["params"]["request"]["url"])
            elif message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.note(f"script error: {message['params']['text']}")
        assert message["type"] == "success", message
        return message["result"]

    def go(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def set_width(self, width):
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": 800})

    def run(self, function, argument=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        answer = self._send(
            "script.evaluate", expression=call, target={"context": self._tab}, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])


@pytest.fixture(scope="module")
def chromium():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    command = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen(
        [*command, "--remote-debugging-port=0"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"HOME": str(profile)},
    ) as process:
        try:
            addresses = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            reader = Firefox(next(filter(None, addresses))[1])
            process.stderr.close()
            yield reader
            reader.socket.close()
        finally:
            process.terminate()


@pytest.fixture
def chromium_reader(chromium):
    reader = Chromium(chromium, has_touch=True)
    yield reader
    reader.tab.context.close()


@pytest.fixture(params=["chromium_reader", "firefox"])
def reader(request):
    reader = request.getfixturevalue(request.param)
    reader.faults.clear()
    yield reader
    assert not reader.faults, "\n".join(reader.faults)

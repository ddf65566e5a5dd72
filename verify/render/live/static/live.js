// The editor of a live page. Nothing is downloaded or run until the reader asks.
(() => {
  const WORKER = new URL("worker.js", document.currentScript.src);
  const TAGS = new Set(
    "b br code details div em i li ol p pre small span strong sub summary sup table tbody td th thead tr ul".split(" "),
  );
  const LINK = "#code=";

  const root = document.querySelector(".verify-live");
  const [editor, progress, status, output, run, stop, reset, link] = [
    "textarea", "progress", ".live-status", ".live-output", ".live-run", ".live-stop", ".live-reset", ".live-link",
  ].map((selector) => root.querySelector(selector));
  const stored = document.querySelector(".tag_live-stored");
  let worker, started, failed;
  let typesetting = Promise.resolve();

  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  // Code may come from a link, so its HTML keeps only plain tags, and of their attributes only the class.
  function inert(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || ["script", "style"].includes(node.localName)) return "";
    const tag = TAGS.has(node.localName) ? node.localName : "span";
    return element(tag, node.getAttribute("class") ?? "", ...[...node.childNodes].map(inert));
  }

  function typeset(node) {
    output.append(node);
    typesetting = typesetting
      .then(() => window.MathJax.startup.promise)
      .then(() => window.MathJax.typesetPromise([node]))
      .catch((error) => console.error(error))
      .then(() => node.querySelectorAll("[href]").forEach((anchor) => anchor.removeAttribute("href")))
      .then(markWide);
  }

  // A number that is cut off at the edge would still look whole.
  function markWide() {
    const isCut = (box) => box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX !== "visible";
    output.classList.toggle("live-wide", [...output.querySelectorAll("div, span, mjx-container")].some(isCut));
  }

  function say(text) {
    status.textContent = text;
  }

  function setState(state) {
    root.dataset.state = state;
    const busy = state === "running";
    const focused = document.activeElement;
    run.disabled = busy;
    stop.disabled = progress.hidden = !busy;
    progress.removeAttribute("value");
    if (focused === stop && !busy) run.focus();
  }

  function end(state, text) {
    worker?.terminate();
    worker = undefined;
    setState(state);
    say(text);
  }

  const handlers = {
    progress({ loaded, total }) {
      if (loaded >= total) return handlers.status({ text: "Starting Python…" });
      progress.value = loaded / total;
      const text = `Downloading Python: ${Math.round(loaded / 1e6)} of ${Math.round(total / 1e6)} MB`;
      if (status.textContent !== text) say(text);
    },
    status({ text }) {
      progress.removeAttribute("value");
      say(text);
    },
    stream({ text }) {
      if (!output.lastChild?.matches(".live-stream")) output.append(element("pre", "live-stream"));
      output.lastChild.append(text);
    },
    plain: ({ text }) => output.append(element("pre", "", text)),
    latex({ text }) {
      const formula = text.match(/^\$+([^$]*)\$+$/)?.[1];
      const written = formula ? `\\[${formula}\\]` : text.replace(/\$+([^$]+)\$+/g, "\\($1\\)");
      typeset(element("div", "math", written));
    },
    html({ text }) {
      const { body } = new DOMParser().parseFromString(text, "text/html");
      typeset(element("div", "", ...[...body.childNodes].map(inert)));
    },
    error({ text }) {
      failed = true;
      output.append(element("pre", "live-error", text));
    },
    async done() {
      const mine = started;
      await typesetting;
      if (started !== mine || root.dataset.state !== "running") return;
      setState("done");
      say(`${failed ? "Failed" : "Done"} in ${((performance.now() - started) / 1000).toFixed(1)} s.`);
    },
    fatal({ text }) {
      handlers.error({ text });
      end("broken", "Python could not go on. Run starts it afresh.");
    },
  };

  function clear() {
    window.MathJax?.typesetClear?.([output]);
    output.replaceChildren();
    markWide();
  }

  function start() {
    if (run.disabled) return;
    clear();
    if (stored) stored.hidden = true;
    [started, failed] = [performance.now(), false];
    setState("running");
    if (!worker) {
      say("Downloading Python…");
      const mine = (worker = new Worker(WORKER, { type: "module" }));
      mine.onmessage = ({ data }) => worker === mine && handlers[data.kind]?.(data);
      mine.onerror = (event) => worker === mine && handlers.fatal({ text: event.message ?? `${WORKER} did not load` });
    }
    worker.postMessage({ chapter: root.dataset.chapter, source: editor.value });
  }

  function fit() {
    editor.style.height = "0";
    editor.style.height = `${editor.scrollHeight + 2}px`;
  }

  function load(source, note) {
    if (root.dataset.state === "running") end("stopped", "");
    editor.value = source;
    fit();
    clear();
    if (stored) stored.hidden = false;
    setState("ready");
    say(note ?? (worker ? "" : "Edit the code and press Run. The first run downloads Python, about 43 MB."));
    if (location.protocol === "file:") {
      run.disabled = true;
      say("A browser runs Python only from a web server: use verify book --live --serve 8000.");
    }
  }

  function loadLink() {
    if (!("linked" in root.dataset) || !location.hash.startsWith(LINK)) return;
    try {
      const source = decodeURIComponent(location.hash.slice(LINK.length));
      load(source, "This code came with the link, and has not been run. Read it before you press Run.");
    } catch {
      load(editor.defaultValue, "The link is damaged, so its code cannot be read.");
    }
  }

  run.onclick = start;
  stop.onclick = () => end("stopped", "Stopped. Run starts Python afresh.");
  reset.onclick = () => load(editor.defaultValue);
  for (const button of root.querySelectorAll("[data-example]")) button.onclick = () => load(button.dataset.example);
  link?.addEventListener("click", async () => {
    // Brackets too, which would end the link in Markdown or in a message.
    const code = encodeURIComponent(editor.value).replace(/[()*'!.~_]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
    history.replaceState(null, "", LINK + code);
    try {
      await navigator.clipboard.writeText(location.href);
      say("The link is copied.");
    } catch {
      say("The link is in the address bar.");
    }
  });
  editor.oninput = fit;
  editor.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.shiftKey || event.ctrlKey || event.metaKey) {
      event.preventDefault();
      return start();
    }
    const line = editor.value.slice(0, editor.selectionStart).split("\n").pop();
    const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    // Unlike a change of the value, this can be undone.
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  };
  addEventListener("resize", fit);
  addEventListener("resize", markWide);
  addEventListener("load", fit);
  addEventListener("hashchange", loadLink);
  load(editor.defaultValue);
  loadLink();
})();

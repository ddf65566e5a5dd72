// Fits every formula to the page, marks whatever still scrolls, and keeps a link's target in view.
// `verifyFitted()` resolves once that is done for the page as it stands.
"use strict";

const verifyFitted = (() => {
  const SCROLLERS = "div.math, span.math, .verify-table, .verify-graph, .pst-scrollable-table-container";
  const fits = new WeakMap(), notes = new WeakMap(), opened = new WeakSet();
  const isShown = (node) => !node.closest("details:not([open]) > :not(summary)");

  function roomFor(math) {
    let block = math.closest("mjx-container").parentElement;
    while (getComputedStyle(block).display.startsWith("inline") || block.matches("span.math")) {
      block = block.parentElement;
    }
    const style = getComputedStyle(block), table = block.closest("table");
    // A cell is as wide as what it holds, so a formula there gets a share of the space for the table.
    if (table && getComputedStyle(table).display !== "block") {
      return Math.max(table.parentElement.clientWidth * 0.45, 200);
    }
    const beside = math.getAttribute("display") ? 4 : 10; // for the punctuation after it
    const number = block.querySelector(":scope > .eqno")?.offsetWidth ?? 0;
    return block.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - number - beside;
  }

  // A browser would start a line with the comma after a formula.
  function keepPunctuation(article) {
    for (const formula of article.querySelectorAll("span.math:has(mjx-container)")) {
      const next = formula.nextSibling, marks = next?.nodeType === Node.TEXT_NODE && /^[.,;:)?]+/.exec(next.data);
      if (!marks) continue;
      formula.append(marks[0]);
      next.data = next.data.slice(marks[0].length);
    }
  }

  // MathJax passes over folds, which hold most formulas of a page, until they are opened.
  async function typesetFolds(article) {
    const folds = [...article.querySelectorAll("details[open]")].filter((fold) => !opened.has(fold));
    folds.forEach((fold) => opened.add(fold));
    const contents = folds.flatMap((fold) => [...fold.querySelectorAll(":scope > :not(details)")]);
    // The heading of a fold is in view while it is closed.
    const headings = [...article.querySelectorAll("summary:has(span.math)")]
      .filter((heading) => isShown(heading) && !opened.has(heading) && !contents.includes(heading));
    headings.forEach((heading) => opened.add(heading));
    contents.push(...headings);
    if (contents.length) await window.MathJax?.typesetPromise?.(contents);
  }

  // Reads and writes go in separate passes, since each change between them lays the page out.
  function fitFormulas(article) {
    const changed = [...article.querySelectorAll("mjx-container > mjx-math")]
      .filter(isShown)
      .map((math) => ({ math, room: roomFor(math), undo: [] }))
      .filter(({ math, room }) => room > 0 && fits.get(math)?.room !== room);
    for (const { math } of changed) fits.get(math)?.undo.reverse().forEach((undo) => undo());
    const wide = changed.filter(({ math, room }) => math.getBoundingClientRect().width > room);
    const plans = wide.map(({ math, room }) => verifyBreaking.plan(math, room));
    wide.forEach((fit, index) => fit.undo.push(...plans[index].map((edit) => edit())));
    wide.forEach((fit, index) => fit.undo.push(...plans[index].last.map((edit) => edit())));
    const still = new Set(wide.filter(({ math, room }) => math.getBoundingClientRect().width > room + 4));
    for (const fit of changed) {
      fits.set(fit.math, fit);
      const holder = fit.math.parentElement;
      holder.classList.toggle("verify-wide", still.has(fit) && !fit.math.closest("td, th"));
    }
  }

  function markScrollers(article) {
    const boxes = [...article.querySelectorAll(`${SCROLLERS}, .verify-wide, .verify-scrolls`)].filter(isShown);
    const scrolls = boxes.map((box) => box.clientWidth > 0 && box.scrollWidth > box.clientWidth + 2);
    boxes.forEach((box, index) => {
      if (scrolls[index] === notes.has(box)) return;
      box.classList.toggle("verify-scrolls", scrolls[index]);
      if (scrolls[index]) {
        const note = Object.assign(document.createElement("span"), { className: "verify-more" });
        note.textContent = "Cut off: scroll sideways for the rest →";
        box.before(note);
        box.tabIndex = 0;
        notes.set(box, note);
      } else {
        notes.get(box).remove();
        notes.delete(box);
      }
    });
  }

  // On a claim's page `#corrected` names a part, as it does in the part's id.
  function target() {
    let name;
    try {
      name = decodeURIComponent(location.hash.slice(1));
    } catch {
      return null; // A damaged link names nothing.
    }
    const parts = [...document.querySelectorAll(".verify-part[id]")].filter(({ id }) => id.endsWith(`--${name}`));
    return document.getElementById(name) ?? (parts.length === 1 ? parts[0] : null);
  }

  // The browser went there before the formulas above had their heights.
  async function showTarget() {
    const node = target();
    document.querySelector(".verify-target")?.classList.remove("verify-target");
    if (!node) return;
    node.classList.add("verify-target");
    node.querySelector(":scope > .verify-supplement")?.setAttribute("open", "");
    await fit();
    node.scrollIntoView({ behavior: "instant" });
  }

  let queue = new Promise((resolve) => addEventListener("load", resolve))
    .then(() => window.MathJax?.startup?.promise)
    .then(() => document.fonts.ready);

  function fit() {
    const done = queue.then(async () => {
      const article = document.querySelector("article.bd-article");
      if (!article) return;
      await typesetFolds(article);
      keepPunctuation(article);
      fitFormulas(article);
      markScrollers(article);
    });
    queue = done.catch(reportError);
    return done;
  }

  let moved = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  for (const input of ["wheel", "touchmove", "keydown"]) {
    addEventListener(input, () => (moved = true), { once: true, passive: true });
  }
  addEventListener("hashchange", showTarget);

  const ready = fit().then(async () => {
    if (!moved) await showTarget();
    // A new width, an opened fold and a new result of a live cell all change the article's size.
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    document.querySelectorAll("article.bd-article").forEach((article) => observer.observe(article));
  });

  return () => ready.then(fit);
})();

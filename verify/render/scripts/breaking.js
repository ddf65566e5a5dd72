// Breaks a typeset formula into lines, which MathJax 3 cannot do. It works on MathJax's own boxes, so
// nothing is typeset again. Planning only measures, and returns edits; a page is thus laid out once.
"use strict";

const verifyBreaking = (() => {
  const GROUPS = "mjx-mrow, mjx-texatom, mjx-mstyle, mjx-mtext, mjx-msub, mjx-msup, mjx-msubsup";
  const INNER = "mjx-num, mjx-den, mjx-box, mjx-script";
  // The cost of a break before a sign, or after punctuation. Each enclosing bracket adds DEPTH.
  const BEFORE = [["⟹⟺", 0], ["⇒⇔∧∨", 2], ["=<>≤≥≠≈∈", 4], ["+−±", 7], ["⋅×/", 11]];
  const AFTER = [[":;", 0], [",", 3], ["  ", 6]];
  const DEPTH = 10, FACTOR = 16, LAST_RESORT = 60, LINE = 7, TOO_WIDE = 1000;

  const width = (node) => node.getBoundingClientRect().width;
  const costIn = (table, sign) => table.find(([signs]) => sign && signs.includes(sign))?.[1];

  function signOf(node) {
    const glyph = node.matches("mjx-c") ? node : node.matches("mjx-mo") && node.querySelector("[class*=mjx-c]");
    const code = glyph && /mjx-c([0-9A-F]+)/.exec(glyph.className);
    return code ? String.fromCodePoint(parseInt(code[1], 16)) : "";
  }

  const isFence = (node) => Boolean(node?.matches("mjx-mo") && /[()[\]{}|‖∥⟨⟩⌈⌉⌊⌋]/.test(signOf(node)));

  // The boxes of one line from left to right, each with the number of brackets around it.
  function atomsOf(line, depth = 0, atoms = []) {
    for (const node of line.children) {
      if (node.matches(GROUPS) && node.children.length) {
        const fenced = node.matches("mjx-mrow") && [node.firstChild, node.lastChild].some(isFence);
        atomsOf(node, depth + fenced, atoms);
      } else if (!node.matches("mjx-tstrut, mjx-nstrut, mjx-dstrut")) {
        const sign = signOf(node), box = node.getBoundingClientRect();
        const loose = node.matches("mjx-mo") && !line.matches("mjx-mrow");
        if (loose && /[)\]}]/.test(sign)) depth = Math.max(depth - 1, 0);
        atoms.push({ node, depth, sign, left: box.left, right: box.right });
        if (loose && /[([{]/.test(sign)) depth += 1;
      }
    }
    return atoms;
  }

  function costBetween(earlier, last, next, em) {
    const opens = (atom) => isFence(atom.node) && (/[([{⟨⌈⌊]/.test(atom.sign) || !atom.node.previousSibling);
    if (next.node.matches("mjx-script") || /[,.;:!]/.test(next.sign)) return Infinity;
    if (isFence(next.node) && !opens(next)) return Infinity;
    if (next.node.matches("mjx-mtable") && isFence(last.node)) return Infinity;
    if (next.node.matches("mjx-c") && last.node.matches("mjx-c") && !costIn(AFTER, last.sign)) return Infinity;
    const nesting = DEPTH * Math.min(last.depth, next.depth);
    const space = last.node.matches("mjx-mspace");
    if (opens(last) || costIn(BEFORE, (space ? earlier : last)?.sign) !== undefined) return LAST_RESORT + nesting;
    if (next.node.matches("mjx-mspace") && costIn(AFTER, last.sign) === undefined) return LAST_RESORT + nesting;
    if (space && costIn(AFTER, earlier?.sign) !== undefined) return nesting + costIn(AFTER, earlier.sign);
    if (space && last.right - last.left > 0.9 * em) return nesting;
    // A bracket right after a name holds its arguments.
    const applied = opens(next) && !isFence(last.node);
    return nesting + (costIn(BEFORE, next.sign) ?? costIn(AFTER, last.sign) ?? (applied ? LAST_RESORT : FACTOR));
  }

  // The cheapest breaks, as indices of the atoms that begin lines, and the width of the widest line.
  function cheapest(atoms, room, indent, em) {
    const best = [{ cost: 0, starts: [], widest: 0 }];
    for (let end = 1; end <= atoms.length; end++) {
      const joint = end < atoms.length ? costBetween(atoms[end - 2], atoms[end - 1], atoms[end], em) : 0;
      best[end] = { cost: Infinity };
      for (let start = end - 1; start >= 0 && joint < Infinity; start--) {
        if (best[start].cost === Infinity) continue;
        const used = atoms[end - 1].right - atoms[start].left + (start ? indent + 0.3 * em : 0);
        const slack = (room - used) / room;
        const cost = best[start].cost + joint + LINE + (slack < 0 ? TOO_WIDE * (1 - slack) : 8 * slack ** 2);
        if (cost < best[end].cost) {
          const starts = start ? [...best[start].starts, start] : [];
          best[end] = { cost, starts, widest: Math.max(best[start].widest, used) };
        }
        if (slack < -1) break;
      }
    }
    return best[atoms.length];
  }

  // An edit changes the page, and returns what undoes it.
  const styled = (node, style) => () => {
    const before = node.style.cssText;
    Object.assign(node.style, style);
    return () => (node.style.cssText = before);
  };

  const broken = (node, indent) => () => {
    const parts = [document.createElement("verify-break"), document.createElement("verify-indent")];
    parts[1].style.width = `${indent}px`;
    node.before(...parts);
    return () => parts.forEach((part) => part.remove());
  };

  // A brace is drawn for the height that its cases had.
  const stretched = (brace, table, height) => () =>
    styled(brace, { transform: `scaleY(${table.getBoundingClientRect().height / height})` })();

  function planTable(table, room, em, edits) {
    const rows = [...table.querySelector("mjx-itable").children].map((row) => [...row.children]);
    const columns = Math.max(...rows.map((row) => row.length));
    // In a matrix a new line would read as a new row.
    if (columns > 2 || isFence(table.nextSibling)) return width(table);
    const first = columns === 2 ? width(rows[0][0]) : 0, stacked = first > room / 4;
    let widest = 0;
    edits.push(styled(table, { minWidth: "0" }));
    for (const [index, row] of rows.entries()) {
      for (const [column, cell] of row.entries()) {
        const further = isFence(table.previousSibling) ? 2.5 * em : em / 2; // a case's condition stands apart
        const indent = stacked ? column * further : columns === 1 && index > 0 ? em / 2 : 0;
        const left = indent + (column && !stacked ? first + em : 0);
        const style = stacked ? { display: "block", padding: `${column ? 0.2 : 0.5}em 0 0 ${indent}px` } : {};
        if (columns === 1) style.paddingLeft = `${indent}px`;
        if (stacked || column === columns - 1) edits.push(styled(cell, { ...style, textAlign: "left" }));
        widest = Math.max(widest, left + planLine(cell, room - left, em, edits));
      }
    }
    const brace = table.previousSibling;
    if (isFence(brace)) edits.last.push(stretched(brace, table, table.getBoundingClientRect().height));
    return widest;
  }

  // Narrows a box that cannot be split between lines, by breaking the lines inside it.
  function planInside(node, room, em, edits) {
    if (node.matches("mjx-mtable")) return planTable(node, room, em, edits);
    const inner = node.matches(INNER) ? [node] : [...node.querySelectorAll(INNER)];
    const lines = inner.filter((line) => !inner.some((other) => other !== line && other.contains(line)));
    // A root's sign would not grow with what is under it.
    if (!lines.length || lines.some((line) => line.matches("mjx-box"))) return width(node);
    return em / 2 + Math.max(...lines.map((line) => planLine(line, room - em / 2, em, edits)));
  }

  function planLine(line, room, em, edits) {
    const atoms = atomsOf(line), indent = em;
    if (!atoms.length) return 0;
    const whole = atoms.at(-1).right - atoms[0].left;
    if (whole <= room) return whole;
    let saved = 0;
    for (const atom of atoms) {
      const wide = atom.right - atom.left, most = atoms.length > 1 ? room - indent - 1.6 * em : room;
      atom.left -= saved;
      if (wide > most) saved += Math.max(wide - planInside(atom.node, most, em, edits), 0);
      atom.right -= saved;
    }
    const { starts, widest } = cheapest(atoms, room, indent, em);
    if (!starts) return whole - saved;
    for (const start of starts) {
      let node = atoms[start].node;
      while (node.parentNode !== line && !node.previousSibling) node = node.parentNode;
      edits.push(broken(node, indent));
      for (let group = node.parentNode; group !== line; group = group.parentNode) {
        edits.push(styled(group, { display: "inline" }));
      }
    }
    return widest;
  }

  // The edits that fit an <mjx-math> into `room` pixels. Those in `last` measure, so they come after the rest.
  function plan(math, room) {
    // In running text it starts a line, or its last line alone would seem to follow the words before it.
    const minWidth = math.getAttribute("display") ? "0" : `${0.8 * room}px`;
    const edits = Object.assign([styled(math, { textAlign: "left", minWidth })], { last: [] });
    planLine(math, room, parseFloat(getComputedStyle(math).fontSize), edits);
    return edits;
  }

  return { plan };
})();

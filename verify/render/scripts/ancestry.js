// In a dependency graph, lights and lists all that a statement rests on, and all that rests on it.
"use strict";

addEventListener("DOMContentLoaded", () => {
  for (const figure of document.querySelectorAll(".verify-ancestry")) {
    const nodes = [...figure.querySelectorAll("svg a")], edges = [...figure.querySelectorAll(".edge")];
    const choice = figure.querySelector("select"), listing = figure.querySelector("[role=status]");

    function reached(name, from, to) {
      const found = new Set([name]);
      for (const each of found) {
        edges.filter((edge) => edge.dataset[from] === each).forEach((edge) => found.add(edge.dataset[to]));
      }
      return found;
    }

    function line(lead, names, own) {
      const links = nodes
        .filter(({ dataset }) => names.has(dataset.name) && dataset.name !== own)
        .map((node) => {
          const properties = { href: node.getAttribute("href"), textContent: node.dataset.label };
          return Object.assign(document.createElement("a"), properties);
        });
      const paragraph = document.createElement("p");
      paragraph.append(lead, ...links.flatMap((link, index) => [index ? ", " : " ", link]));
      paragraph.append(links.length ? "." : " nothing here.");
      return paragraph;
    }

    function light(name) {
      const above = reached(name, "end", "start"), below = reached(name, "start", "end");
      for (const { classList, dataset } of nodes) {
        classList.toggle("lit", above.has(dataset.name) || below.has(dataset.name));
        classList.toggle("chosen", dataset.name === name);
      }
      for (const { classList, dataset } of edges) {
        classList.toggle("lit", above.has(dataset.end) || below.has(dataset.start));
      }
      figure.classList.toggle("choosing", Boolean(name));
      choice.value = name;
      listing.replaceChildren(...(name ? [line("Rests on", above, name), line("Supports", below, name)] : []));
    }

    for (const node of nodes) {
      for (const event of ["mouseenter", "focus"]) node.addEventListener(event, () => light(node.dataset.name));
    }
    choice.addEventListener("change", () => light(choice.value));
  }
});

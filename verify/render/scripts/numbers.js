// Answers a search for a statement's number from `verifyCards`, since Sphinx's search drops numbers.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const results = document.getElementById("search-results");
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
  if (!results) return;

  const element = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };

  let rest = ` ${query.toLowerCase().replace(/#.*/, "").replace(/[/(),:]/g, " ")} `;
  const paper = verifyCards.find((card) => rest.includes(` ${card.paper} `))?.paper;
  if (paper) rest = rest.replace(` ${paper} `, " ").replace(/ (of|in) /, " ");
  const asked = /^(?:([a-z]{2,})[\s.-]*)??((?:[a-z]\.?)?\d+(?:\.\d+)*[a-z]?)\.?(?:\s+[a-z])?$/.exec(rest.trim());
  if (!asked) return;
  const [, kind, number] = asked;
  const isKind = (card) => !kind || card.kinds.some((name) => name.startsWith(kind));
  const usual = ["theorem", "thm", "lemma", "claim", "proposition", "corollary", "fact", "definition", "remark"];
  // "float64" is a word, and no statement's number.
  if (kind && !verifyCards.some(isKind) && !isKind({ kinds: usual })) return;

  const plain = (text) => text.replace(/^([a-z])\./, "$1");
  const numbered = verifyCards.filter((card) => plain(card.number) === plain(number));
  const exact = numbered.filter((card) => isKind(card) && (!paper || card.paper === paper));
  const root = document.documentElement.dataset.content_root ?? "";
  const items = (exact.length ? exact : numbered).map((card) =>
    element("li", {}, element("a", { href: root + card.href }, card.label), ` (${card.verdict}): ${card.title}`),
  );
  const lead = exact.length
    ? `${exact.length === 1 ? "The card" : "The cards"} for “${query}”:`
    : `There is no such card: “${query}”.${items.length ? " With that number there is:" : ""}`;
  const answer = element("div", { className: "verify-found mathjax_ignore" }, element("p", {}, lead));
  answer.append(element("ul", {}, ...items));
  const others = element("details", {}, element("summary", {}, "Pages that contain these words"));
  results.before(answer, others);
  others.append(results);
});

// The status table's filters and sorting. The address keeps the choice, so that it can be shared.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const form = document.querySelector(".verify-filters");
  if (!form) return;
  const body = document.querySelector(".verify-status tbody"), rows = [...body.rows];
  const headers = [...document.querySelectorAll(".verify-status th[data-key]")];
  const filters = [...form.querySelectorAll("select:not([name=sort])")], sort = form.elements.sort;

  function update() {
    const key = sort.value.replace("-", ""), sign = sort.value.startsWith("-") ? -1 : 1;
    const rank = (row) => Number(row.getAttribute(`data-${key}-rank`));
    for (const row of rows) row.hidden = filters.some(({ name, value }) => value && row.dataset[name] !== value);
    body.append(...[...rows].sort((a, b) => sign * (rank(a) - rank(b))));
    for (const header of headers) {
      const order = sign > 0 ? "ascending" : "descending";
      header.setAttribute("aria-sort", header.dataset.key === key ? order : "none");
    }
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  }

  function choose() {
    update();
    const chosen = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", `?${chosen}${location.hash}`);
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    const select = [...filters, sort].find((each) => each.name === name);
    if (select && [...select.options].some((option) => option.value === value)) select.value = value;
  }
  for (const header of headers) {
    header.querySelector("button").addEventListener("click", () => {
      sort.value = (sort.value === header.dataset.key ? "-" : "") + header.dataset.key;
      choose();
    });
  }
  form.addEventListener("change", choose);
  form.hidden = false;
  update();
});

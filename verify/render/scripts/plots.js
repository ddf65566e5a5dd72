// Draws a Plotly figure with the browser's own sliders, which take the keyboard and let a swipe scroll.
"use strict";

function verifyPlot(id, figure) {
  const plot = document.getElementById(id), { sliders = [], ...layout } = figure.layout ?? {};
  if (sliders.length && layout.height && layout.margin?.b > 50) {
    layout.height -= layout.margin.b - 50;
    layout.margin = { ...layout.margin, b: 50 };
  }
  plot.style.height = `${layout.height ?? 450}px`;
  const config = { ...figure.config, responsive: true };
  const drawn = Plotly.newPlot(plot, { ...figure, layout: { dragmode: false, ...layout }, config });
  const controls = sliders.map(({ steps, active = 0, currentvalue }) => {
    const [label, text, input] = ["label", "span", "input"].map((tag) => document.createElement(tag));
    Object.assign(input, { type: "range", min: 0, max: steps.length - 1, value: active });
    const name = () => {
      text.textContent = (currentvalue?.prefix ?? "") + steps[input.value].label;
      input.setAttribute("aria-valuetext", steps[input.value].label);
    };
    input.addEventListener("input", () => {
      const { method = "restyle", args } = steps[input.value];
      name();
      drawn.then(() => Plotly[method](plot, ...args));
    });
    name();
    label.className = "verify-slider";
    label.append(text, input);
    return label;
  });
  plot.after(...controls);
}

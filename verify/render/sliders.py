"""Figures with sliders, stored as Plotly JSON, that need neither a kernel nor a network."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from IPython.display import display

PLOTLY_MIME = "application/vnd.plotly.v1+json"

# Plotly's sliders do not combine. So every frame is drawn, and each slider hides frames by a property
# of its own: a frame shows only where both agree.
_SWITCHES = (("visible", True, False), ("opacity", 1, 0))
_DIGITS = 3
# Keeps round numbers off the ties of rounding, where the last bit would decide the stored digit.
_OFF_TIES = 1 + math.pi * 1e-9


def sliders(
    frame: Callable[..., list[dict[str, Any]]],
    settings: Mapping[str, Sequence[Any]],
    layout: Mapping[str, Any],
    alt: str,
) -> None:
    """Display the Plotly traces `frame(*values)`, with a slider for each of one or two `settings`."""
    if not 1 <= len(settings) <= len(_SWITCHES):
        raise ValueError(f"a figure takes one or two sliders, not {len(settings)}")
    grids = list(settings.values())
    traces, positions = [], []
    for position in itertools.product(*(range(len(grid)) for grid in grids)):
        first = {
            name: on if index == 0 else off
            for index, (name, on, off) in zip(position, _SWITCHES, strict=False)
        }
        for trace in frame(*(grid[index] for grid, index in zip(grids, position, strict=True))):
            traces.append({"hoverinfo": "skip"} | _rounded(trace) | first)
            positions.append(position)
    controls = []
    for axis, (label, grid) in enumerate(settings.items()):
        name, on, off = _SWITCHES[axis]
        steps = [
            {
                "label": str(value),
                "method": "restyle",
                "args": [{name: [on if at[axis] == index else off for at in positions]}],
            }
            for index, value in enumerate(grid)
        ]
        controls.append(
            {"steps": steps, "currentvalue": {"prefix": f"{label} = "}, "pad": {"t": 50 + 85 * axis}}
        )
    style = {
        "height": 440 + 85 * len(controls),
        "margin": {"l": 55, "r": 20, "t": 30, "b": 50 + 85 * len(controls)},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "dragmode": False,  # or a swipe over the figure would zoom it, and not scroll the page
        "sliders": controls,
    }
    figure = {
        "data": traces,
        "layout": style | dict(layout),
        # Not "responsive": in JupyterLab that makes a figure drawn out of sight collapse when it is redrawn.
        "config": {"displayModeBar": False},
    }
    display({PLOTLY_MIME: figure, "text/plain": alt}, raw=True)


def _rounded(value: Any) -> Any:
    """JSON whose floats have few digits, so that it is the same on every machine."""
    if isinstance(value, np.ndarray):
        return _rounded(value.tolist())
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return 0.0 if abs(value) < 1e-12 else float(f"{value * _OFF_TIES:.{_DIGITS}g}")
    return value

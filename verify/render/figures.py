"""The book's one figure style."""

import io
import os
from typing import Any

import matplotlib as mpl
from cycler import cycler
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from verify.ledger.notebooks import ROUGH_FIGURES

# Okabe and Ito's palette, which colour-blind readers can tell apart, less its yellow.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")

# An opaque white ground keeps a figure legible on a dark page too.
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.facecolor": "white",
    "font.size": 10.5,
    "grid.color": "#e4e4e4",
    "image.cmap": "cividis",
    "legend.fontsize": 9.5,
    "legend.framealpha": 0.9,
    "lines.linewidth": 1.8,
}


def figure(columns: int = 1, rows: int = 1, height: float = 3.5, **options: Any) -> tuple[Figure, Any]:
    """A figure and its axes, `height` inches to a row. The options go to `Figure.subplots`."""
    mpl.rcParams.update(_STYLE)
    fig = Figure(figsize=(6.4 if columns == 1 else 8.4, height * rows), layout="constrained")
    return fig, fig.subplots(rows, columns, **options)


def show(fig: Figure, alt: str) -> None:
    """Display a figure. `alt` says what it shows, to a reader who cannot see it."""
    if not alt.strip():
        raise ValueError("a figure needs alt text")
    image = io.BytesIO()
    # A rough figure is still drawn, so that a label that cannot be typeset still fails.
    if rough := ROUGH_FIGURES in os.environ:
        fig.set_layout_engine("none")
        _drop_automatic_ticks(fig)
    fig.savefig(image, format="png", dpi=30 if rough else 110, facecolor="white", metadata={"Software": None})
    display(
        {"image/png": image.getvalue(), "text/plain": alt}, raw=True, metadata={"image/png": {"alt": alt}}
    )


def _drop_automatic_ticks(fig: Figure) -> None:
    """They take most of the time of a drawing, and hold nothing that the author wrote."""
    for axis in (axis for ax in fig.axes for axis in (ax.xaxis, ax.yaxis)):
        if axis.isDefault_majloc and axis.isDefault_majfmt:
            axis.set_major_locator(NullLocator())
        if axis.isDefault_minloc and axis.isDefault_minfmt:
            axis.set_minor_locator(NullLocator())

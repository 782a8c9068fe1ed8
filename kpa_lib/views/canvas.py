"""The style of every plot. It is set on each figure, so that matplotlib's own settings stay as they are."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kpa_lib.views.labels import line, plural
from kpa_lib.views.outline import Point

INK, SOFT, RULE = "#1F252C", "#5C636B", "#E3E6EA"
TEXT, SMALL = 9, 8
_LINE_INCHES, _ROW_GAP_INCHES, _MARGIN_INCHES = 0.135, 0.1, 1.2  # Heights in a chart with rows of text.
_CHARACTERS_PER_INCH = 16  # In small print.
_X_CHARACTERS, _Y_CHARACTERS, _LEGEND_CHARACTERS = 80, 60, 36  # In a line of each kind of label.
_POINT_CHARACTERS, _PARENT_CHARACTERS, _GROUP_CHARACTERS = 74, 60, 40
_PRINT_DPI, _NOTEBOOK_DPI = 300, 110


class PaperFigure(Figure):
    """A figure that shows in a notebook without pyplot, and saves at print quality."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with matplotlib.rc_context({"savefig.dpi": _PRINT_DPI, "pdf.fonttype": 42, "svg.hashsalt": "kpa"}):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=_NOTEBOOK_DPI)
        return image.getvalue()


def chart(x: str = "", y: str = "", size: tuple[float, float] = (5.2, 3.6)) -> tuple[Figure, Axes]:
    """A figure with one pair of labelled axes."""
    figure = PaperFigure(size, layout="constrained", facecolor="white")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(SOFT)
    axes.tick_params(color=SOFT, labelcolor=INK, labelsize=SMALL)
    axes.set_axisbelow(True)
    axes.set_xlabel(plain(x, _X_CHARACTERS), size=TEXT, color=INK)
    axes.set_ylabel(plain(y, _Y_CHARACTERS), size=TEXT, color=INK)
    return figure, axes


def point_chart(points: Sequence[Point], x: str, width: float = 8) -> tuple[Figure, Axes]:
    """A figure with a row for each key point, from the top down, at 0, 1, 2..."""
    labels = [_point_label(point) for point in points]
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    rows = max(len(labels), 1)
    figure, axes = chart(x, size=(width, _MARGIN_INCHES + rows * (lines * _LINE_INCHES + _ROW_GAP_INCHES)))
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, pad=8)
    axes.spines["left"].set_visible(False)
    if not points:
        axes.text(0.5, 0.5, "No key points", transform=axes.transAxes, ha="center", size=TEXT, color=SOFT)
    return figure, axes


def without_ticks(axes: Axes) -> Axes:
    """Axes for a projection or a graph layout, whose coordinates mean nothing."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=RULE)
    return axes


def footnote(figure: Figure, notes: Sequence[str], limit: int = 3) -> None:
    """The first notes in small print under the plot."""
    lines = [plain(note, int(_CHARACTERS_PER_INCH * figure.get_figwidth()), 2) for note in notes[:limit]]
    lines += [f"Notes not shown: {len(notes) - limit:,}."] * (len(notes) > limit)
    if text := "\n".join(lines):
        figure.set_figheight(figure.get_figheight() + (text.count("\n") + 1) * _LINE_INCHES)
        figure.supxlabel(text, x=0.01, ha="left", size=SMALL - 0.5, color=SOFT, linespacing=1.4)


def legend(axes: Axes, handles: list, names: list, columns: int, below: bool = False) -> None:
    """A legend above the figure's plot, or below these axes alone."""
    labels = [plain(name, _LEGEND_CHARACTERS, 2) for name in names]
    style: dict[str, Any] = {"ncols": columns, "frameon": False, "fontsize": SMALL, "columnspacing": 1.2}
    if below:
        axes.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, 0), **style)
    else:
        axes.figure.legend(handles, labels, loc="outside upper right", **style)


def plain(value: Any, width: int, lines: int = 1) -> str:
    """Any value as wrapped text that matplotlib will not take for mathematics."""
    wrapped = textwrap.wrap(line(value), width, max_lines=lines, placeholder="…")
    return "\n".join(wrapped).replace("$", r"\$")


def _point_label(point: Point) -> str:
    documents = plural(point.cases[0], "document") if point.cases else ""
    said = ": ".join(filter(None, [documents, point.details]))
    details = ", ".join(filter(None, [line(point.group, _GROUP_CHARACTERS), said]))
    above = plain(f"{line(point.parent, _PARENT_CHARACTERS)} ›", _POINT_CHARACTERS) * (
        point.parent not in ("", point.text)
    )
    below = plain(f"({details})", _POINT_CHARACTERS + len("()")) if details else ""
    return "\n".join(filter(None, [above, plain(point.text, _POINT_CHARACTERS, 3), below]))

"""Writes the results into docs/benchmarks.md, with a plot."""

import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from benchmarks.results import Result, Results, Row
from fuzzynose.files import write_atomic

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
MARKER = "<!-- python -m benchmarks writes the rest of this page. -->"
_COLUMNS = ("Cycles", "Worst", "Flash", "RAM", "Stack", "Agrees", "RV32 instructions", "RV32 bytes")
_PLOT_COLUMNS = 2
_PLOTTED_MODULE = "trees"


def write_page(results: Results) -> None:
    parts = [PAGE.read_text("utf-8").partition(MARKER)[0] + MARKER]
    parts.append(
        "Measured with " + ", ".join(f"{name} {number}" for name, number in results.tools.items()) + "."
    )
    for cases in results.modules.values():
        for title, result in cases.items():
            parts += [f"### {title}", _table(result)]
            if result.targets:
                parts.append(_targets(result))
    write_atomic(PAGE, "\n\n".join(parts) + "\n")
    write_atomic(PAGE.with_suffix(".svg"), _plot(results.modules.get(_PLOTTED_MODULE, {})))


def markdown_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    first, *others = header
    lines = [[first, *others], ["---", *["--:"] * len(others)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _table(result: Result) -> str:
    return markdown_table(["", *_COLUMNS], ([name, *_cells(row)] for name, row in result.rows.items()))


def _cells(row: Row) -> list[str]:
    on_rv32 = [f"{row.rv32.cycles:,.0f}", f"{row.rv32.flash:,}"] if row.rv32 else ["", ""]
    if (cost := row.avr) is None:
        return ["does not fit", *[""] * 5, *on_rv32]
    counts = (cost.cycles, cost.worst_cycles, cost.flash, cost.ram, cost.stack)
    return [*(f"{count:,.0f}" for count in counts), f"{cost.agreement:.1%}", *on_rv32]


def _targets(result: Result) -> str:
    def number(value: float, is_share: bool) -> str:
        return f"{value:.3g}" if is_share else f"{value:,.0f}"

    rows = (
        [
            f"{target.entry}: {target.metric.replace('_', ' ')}"
            + (f" / {target.peer}" if target.peer else ""),
            number(result.figure(target), bool(target.peer)),
            number(target.at_most, bool(target.peer))
            + (" (missed)" if result.figure(target) > target.at_most else ""),
        ]
        for target in result.targets
        if target.at_most or result.figure(target)
    )
    return markdown_table(["Target", "Measured", "At most"], rows)


def _plot(cases: Mapping[str, Result]) -> str:
    """Cycles against flash, a panel for each case."""
    height = max(1, math.ceil(len(cases) / _PLOT_COLUMNS))
    figure = Figure(figsize=(9, 1 + 2.4 * height), layout="constrained")
    names = list(
        dict.fromkeys(
            name for result in cases.values() for name in result.rows if not name.endswith("with bands")
        )
    )
    legend = {}
    for position, (title, result) in enumerate(cases.items(), 1):
        axes = figure.add_subplot(height, _PLOT_COLUMNS, position, xscale="log", yscale="log")
        axes.set_title(title, fontsize=10)
        axes.tick_params(which="minor", labelbottom=False, labelleft=False)
        axes.grid(which="both", alpha=0.2)
        for name, row in result.rows.items():
            if row.avr and name in names:
                marker, size = ("*", 170) if row.exact else ("osD^vPX"[names.index(name) % 7], 40)
                legend[name] = axes.scatter(
                    row.avr.flash, row.avr.cycles, size, f"C{names.index(name)}", marker=marker
                )
        axes.set(xlim=(300, 300_000), ylim=(20, 100_000))
    figure.supylabel("mean cycles on an ATmega2560")
    for axes in figure.axes[-_PLOT_COLUMNS:]:
        axes.set_xlabel("bytes of flash")
    figure.legend(list(legend.values()), list(legend), loc="outside upper center", ncols=3, frameon=False)
    return svg_of(figure)


def svg_of(figure: Figure) -> str:
    """The same text for the same figure."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "fuzzynose", "svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()

"""The columns of a sweep that people read first, in words."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ibwire._table import Table
from ibwire._words import counted
from ibwire.scenario.sweeps.rows import Row
from ibwire.scenario.sweeps.values import Cell

_USUAL = ("delivered", "dropped", "goodput_gbps", "latency_ns.p50", "latency_ns.p99")
_BY_SIZE = ("time_", "algbw", "busbw")


def is_bandwidth(name: str) -> bool:
    return name.startswith(("algbw", "busbw"))


def without_totals(rows: list[Row]) -> list[Row]:
    """Beside one size of a collective, the figures of all its sizes together would mislead, even if it failed."""
    blank = dict.fromkeys(name for name in _USUAL if name in rows[0])
    return [row | blank if row.get("ranks") is not None else row for row in rows]


def table_of(keys: list[str], rows: list[Row], columns: list[str] | None) -> Table:
    """Without `columns`, the main figures. Of the others, those that say nothing are left out."""
    present, rows = list(rows[0]), rows if columns else without_totals(rows)
    figures = [name for name in present if name in _USUAL or name.startswith(_BY_SIZE)] or ["run.time_ns"]
    labels = ["run", *keys, *(name for name in ("name", "size") if _varies_within_a_run(rows, name)), "outcome"]
    rest = [name for name in columns or figures if name not in ("seed", "error", "name", "size", *labels)]
    shown = [*labels, *(name for name in rest if columns or any(row.get(name) is not None for row in rows))]
    cells = [[(label if name in labels else _figure)(row.get(name)) for name in shown] for row in rows]
    return Table(shown, cells, len(labels))


def over_seeds(keys: list[str], rows: list[Row]) -> Table | None:
    """How far the seed alone moves the main figure, if it does."""
    labels = [key for key in keys if key != "seed"]
    labels += [name for name in ("name", "size") if _varies_within_a_run(rows, name)]
    groups: dict[tuple[str, ...], list[float]] = {}
    for row in without_totals(rows):
        figures = [name for name in row if name.startswith("busbw")] + ["goodput_gbps"]
        if name := next((name for name in figures if isinstance(row.get(name), int | float)), None):
            groups.setdefault((*(label(row[key]) for key in labels), name), []).append(float(row[name] or 0))
    if "seed" not in keys or all(min(values) == max(values) for values in groups.values()):
        return None
    cells = [[*group, *map(_figure, (len(of), min(of), fmean(of), max(of)))] for group, of in groups.items()]
    return Table([*labels, "figure", "seeds", "least", "mean", "greatest"], cells, len(labels) + 1)


def _varies_within_a_run(rows: list[Row], name: str) -> bool:
    return len({(row["run"], row.get(name)) for row in rows}) > len({row["run"] for row in rows})


def label(cell: Cell) -> str:
    """With nothing in it that a terminal would act on."""
    text = "-" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)
    return text if text.isprintable() else repr(text)


def _figure(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 10_000 else f"{cell:,.2f}" if abs(cell) >= 1 else f"{cell:.3g}"
    return f"{cell:,}" if type(cell) is int else label(cell)


def described(keys: Sequence[str], row: Row) -> str:
    """Which run a row is of."""
    settings = ", ".join(f"{key}={label(row[key])}" for key in keys)
    return f"run {row['run']}" + f" ({settings})" * bool(settings)


def outcomes(rows: list[Row]) -> str:
    counts = Counter({row["run"]: row["outcome"] for row in rows}.values())
    return f"{counted(counts.total(), 'run')}: " + ", ".join(f"{count:,} {word}" for word, count in counts.items())

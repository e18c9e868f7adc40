"""A sweep's results as one tidy table, and its formats."""

import csv
import io
import json
import os
from collections.abc import Sequence
from typing import IO, Any

from ibwire._errors import Error
from ibwire._words import quoted, suggestion
from ibwire.capture.suffixes import suggested_format
from ibwire.capture.target import Target, open_output
from ibwire.scenario.sweeps.plan import Plan
from ibwire.scenario.sweeps.rows import Row, columns_of
from ibwire.scenario.sweeps.values import Cell

FORMATS = ("text", "csv", "parquet", "json", "html")

_JSON_VERSION = 1
_FORMULA_STARTS = tuple("=+-@ \t\r\n")


class Sweep:
    """`rows` has a dict for each run and traffic entry, with all the `columns`. `keys` are those that were varied."""

    def __init__(self, plan: Plan, rows: list[Row]) -> None:
        self.keys: list[str] = list(plan.axes)
        self.columns: list[str] = columns_of(rows)
        for index, row in enumerate(rows):  # In place, so that a large table is not held twice.
            rows[index] = {name: row.get(name) for name in self.columns}
        self.rows: list[dict[str, Any]] = rows
        self._name, self._scenario = os.path.basename(plan.source.name), plan.source.text
        self._overrides = plan.overrides

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The rows of the runs that gave no results."""
        return [row for row in self.rows if row["error"] is not None]

    def write(self, target: Target, *, format: str | None = None, fields: Sequence[str] | None = None) -> None:
        """As text, csv, parquet, json or html: by default, what the name suggests. `fields` picks the figures."""
        format = format or suggested_format(target) or "text"
        if format not in FORMATS:
            raise Error(f"the format must be one of {', '.join(FORMATS)}; not {quoted(format)}")
        columns = self._chosen(fields) if fields else self.columns
        with open_output(target) as out:
            if format == "parquet":
                _write_parquet(columns, self.rows, out)
            elif format == "csv":
                _write_csv(columns, self.rows, out)
            elif format == "json":
                rows = [{name: row[name] for name in columns} for row in self.rows]
                whole = {"version": _JSON_VERSION, "keys": self.keys, "columns": columns, "rows": rows}
                out.write(json.dumps(whole, indent=2).encode() + b"\n")
            else:
                out.write(self._for_people(format, columns if fields else None).encode(errors="replace"))

    def _for_people(self, format: str, columns: list[str] | None) -> str:
        from ibwire.scenario.sweeps import summary

        if format == "text":
            spread = None if columns else summary.over_seeds(self.keys, self.rows)
            tables = filter(None, (summary.table_of(self.keys, self.rows, columns), spread))
            return "\n\n".join("\n".join(table.lines()) for table in tables) + "\n"
        from ibwire.scenario.sweeps import page

        return page.render(self._name, self._scenario, self._overrides, self.keys, self.rows, columns)

    def _chosen(self, fields: Sequence[str]) -> list[str]:
        """Those that tell the rows apart always stay."""
        for name in fields:
            if name not in self.columns:
                hint = suggestion(name, self.columns) or f"; there are {', '.join(self.columns)}"
                raise Error(f"the results have no column {quoted(name)}{hint}")
        lead = ["run", *self.keys, "seed", "outcome", "error", "name", "size"]
        return list(dict.fromkeys([*(name for name in lead if name in self.columns), *fields]))


def _write_csv(columns: list[str], rows: list[Row], out: IO[bytes]) -> None:
    def line(cells: Sequence[Cell]) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerow(map(_csv_cell, cells))  # With its own line ending, it quotes both CR and LF.
        return text.getvalue().removesuffix("\r\n").encode(errors="replace") + b"\n"

    out.write(line(columns))
    for row in rows:
        out.write(line([row[name] for name in columns]))


def _csv_cell(cell: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(cell, str):
        return "'" * cell.startswith(_FORMULA_STARTS) + cell
    return int(cell) if isinstance(cell, bool) else cell


def _write_parquet(columns: list[str], rows: list[Row], out: IO[bytes]) -> None:
    from ibwire.columns.parquet import write_cells

    write_cells({name: [row[name] for row in rows] for name in columns}, out)

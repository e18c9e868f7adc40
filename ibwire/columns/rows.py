"""A capture as lines of text, formatted by the kernel."""

from collections.abc import Sequence
from typing import IO, Any, Literal

from ibwire._kernel import ffi, lib
from ibwire.capture.reader import Reader
from ibwire.query.filter import Filter
from ibwire.wire.field import Field

Dialect = Literal["text", "csv", "jsonl"]

_DIALECTS = {"text": (lib.IBW_TABLE, "\t"), "csv": (lib.IBW_CSV, ","), "jsonl": (lib.IBW_JSON, ",")}
_BUFFER_BYTES = 1 << 18


def _c_style(field: Field) -> int:
    if field.style == "ip":
        return int(lib.IBW_STYLE_IPV6 | lib.IBW_STYLE_ANY_IP)
    return int(getattr(lib, f"IBW_STYLE_{field.style.upper()}", lib.IBW_STYLE_DECIMAL))


def write_summaries(reader: Reader, selection: Filter, out: IO[bytes], colour: bool) -> int:
    """One line for each packet. Returns the number of lines."""
    dialect = lib.IBW_SUMMARY_IN_COLOUR if colour else lib.IBW_SUMMARY
    return _print(reader, selection, out, dialect, ffi.new("ibw_cell[]", 0), None)


def write_rows(reader: Reader, selection: Filter, out: IO[bytes], fields: Sequence[Field], dialect: Dialect) -> int:
    """The values of these fields for each packet. Returns the number of rows."""
    c_dialect, separator = _DIALECTS[dialect]
    if dialect == "jsonl":
        prefixes = [f'{separator if index else "{"}"{field.name}":' for index, field in enumerate(fields)]
    else:
        prefixes = ["", *[separator] * (len(fields) - 1)]
        out.write(f"{separator.join(field.name for field in fields)}\n".encode())
    cells = [(f.number, _c_style(f), len(prefix), prefix.encode()) for f, prefix in zip(fields, prefixes, strict=True)]
    return _print(reader, selection, out, c_dialect, ffi.new("ibw_cell[]", cells), [*selection.fields, *fields])


def _print(
    reader: Reader, selection: Filter, out: IO[bytes], dialect: int, cells: Any, only: list[Field] | None
) -> int:
    printer = ffi.new("ibw_printer *", (dialect, cells, len(cells), lib.IBW_NO_TIME))
    chars = ffi.new("char[]", _BUFFER_BYTES + 2 * ffi.sizeof(cells))  # Room for the longest line.
    text = ffi.new("ibw_text *", (chars, 0, len(chars)))
    for batch in reader.batches(only):
        done = 0
        while done < batch.length:
            done += lib.ibw_print(batch.frames + done, batch.length - done, selection.c_filter, printer, text)
            out.write(ffi.buffer(chars, text.len))
            text.len = 0
        out.flush()
    return int(printer.lines)

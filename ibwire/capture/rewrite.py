"""Filtering, editing and converting a capture in one streaming pass."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ibwire._kernel import ffi, lib
from ibwire.capture import containers
from ibwire.capture.reader import Batch, Reader
from ibwire.capture.target import Target
from ibwire.capture.writer import Format, Writer, format_named_by, open_writer
from ibwire.query.filter import Filter
from ibwire.wire.field import Field
from ibwire.wire.notation import halves


class Edit(NamedTuple):
    field: Field
    new: int
    old: int | None = None  # If given, only this value is replaced.


class Outcome(NamedTuple):
    frames_written: int
    uses: dict[Edit, int]


def rewrite(reader: Reader, target: Target, format: Format | None, selection: Filter, edits: Sequence[Edit]) -> Outcome:
    """Unless told otherwise the format stays, and then all that is not edited is copied byte for byte."""
    format = format or format_named_by(target) or ("pcap" if reader.container == "erf" else reader.container)
    can_copy = format == reader.container and not (
        format == "pcap" and containers.is_bare_infiniband(reader.interfaces[0].link_type)
    )
    # Maps come before a plain assignment of the same field, which takes the values that they leave.
    ordered = sorted(dict.fromkeys(edits), key=lambda edit: (edit.field.number, edit.old is None))
    c_edits = ffi.new(
        "ibw_edit[]", [(e.field.number, e.old is not None, halves(e.old or 0), halves(e.new)) for e in ordered]
    )
    left = Counter(edit.field.number for edit in ordered)
    for c_edit in c_edits:
        left[c_edit.id] -= 1
        c_edit.more = left[c_edit.id]
    written = 0
    with open_writer(target, format) as writer:
        for batch in reader.batches([*selection.fields, *(edit.field for edit in edits)]):
            written += lib.ibw_edit_frames(batch.frames, batch.length, selection.c_filter, c_edits, len(c_edits))
            if can_copy:
                _copy(batch, reader, writer)
            elif batch.length:
                _convert(batch, reader, writer)
    return Outcome(written, {edit: c_edit.uses for edit, c_edit in zip(ordered, c_edits, strict=True)})


def _copy(batch: Batch, reader: Reader, writer: Writer) -> None:
    if batch.is_header and reader.container == "pcapng":
        block = containers.for_copying(bytes(batch.stretch), reader.big_endian)
        batch = batch._replace(stretch=memoryview(block), start=block)
    writer.copy(batch, reader.big_endian)


def _convert(batch: Batch, reader: Reader, writer: Writer) -> None:
    link_types = (interface.link_type for interface in reader.interfaces)
    if any(link_type == lib.IBW_TYPE_ERF or containers.is_bare_infiniband(link_type) for link_type in link_types):
        writer.begin(lib.IBW_TYPE_ERF)
    writer.frames(batch)
    writer.flush()

"""Commands and their summaries as text, CSV or JSON lines."""

import json
from collections.abc import Iterable
from dataclasses import fields
from typing import IO, Any

from ibwire._units import time_text
from ibwire.analysis.storage.running import Summary
from ibwire.analysis.storage.units import Command, Connection, Transfer

_VERSION = 1
_ENDS = [field.name for field in fields(Connection)][1:]


def record_of(item: Command | Summary) -> dict[str, Any]:
    """Flat, but for the transfers."""
    ends = {name: getattr(item.connection, name) for name in _ENDS}
    record = {"version": _VERSION, "connection": item.connection.number} | ends
    record |= {name: value for name, value in vars(item).items() if name != "connection"}
    if isinstance(item, Command):
        record["transfers"] = [vars(transfer) for transfer in item.transfers]
    return record


def write_json(items: Iterable[Command | Summary], out: IO[bytes]) -> None:
    for item in items:
        out.write(f"{json.dumps(record_of(item))}\n".encode())


def write_csv(items: Iterable[Command | Summary], kind: type[Command | Summary], out: IO[bytes]) -> None:
    """No cell needs quoting: all words are our own."""
    names = ["connection", *_ENDS, *(field.name for field in fields(kind)[1:])]
    out.write(f"{','.join(names)}\n".encode())
    for item in items:
        record = record_of(item)
        if isinstance(item, Command):
            record["transfers"] = " ".join(map(_frames, item.transfers))
        cells = (record[name] for name in names)
        texts = ("" if cell is None else str(int(cell) if isinstance(cell, bool) else cell) for cell in cells)
        out.write(f"{','.join(texts)}\n".encode())


def _frames(transfer: Transfer) -> str:
    last = "" if transfer.last_frame == transfer.first_frame else f"-{transfer.last_frame or '?'}"
    return f"{transfer.kind}:{transfer.first_frame}{last}"


def _time(nanoseconds: int | None) -> str:
    return "-" if nanoseconds is None else "-" * (nanoseconds < 0) + time_text(1000 * abs(nanoseconds))


def command_line(command: Command) -> str:
    is_nvme = command.connection.protocol == "nvme"
    details = {
        "cid" if is_nvme else "tag": command.id if is_nvme else f"{command.id:#x}",
        "nsid" if is_nvme else "lun": command.unit if is_nvme else f"{command.unit:#x}" if command.unit else None,
        "slba" if is_nvme else "lba": command.block,
        "blocks": command.blocks,
        "length": command.length or None,
    }
    asked = " ".join(f"{name}={value}" for name, value in details.items() if value is not None)
    answer = f"{'' if command.ok else 'FAILED '}{command.outcome} in frame {command.response_frame}"
    answer += "" if command.latency_ns is None else f" after {_time(command.latency_ns)}"
    answer = "no response" if command.ok is None else answer
    rdma = f"  RDMA {' '.join(map(_frames, command.transfers))}" if command.transfers else ""
    return f"{command.frame:5}  #{command.connection.number}  {command.operation} {asked}  {answer}{rdma}"


def summary_line(summary: Summary) -> str:
    c = summary.connection
    name = "SRP" if c.protocol == "srp" else {None: "NVMe", 0: "NVMe admin queue"}.get(c.queue, f"NVMe queue {c.queue}")
    host_qp = "?" if c.host_qp is None else f"{c.host_qp:#x}"
    parts = [f"{summary.commands} command{'s' * (summary.commands != 1)}"]
    if summary.errors:
        parts.append(f"{summary.errors} failed (first in frame {summary.first_error_frame})")
    if summary.unanswered:
        parts.append(f"{summary.unanswered} unanswered")
    if summary.mean_latency_ns is not None:
        latencies = map(_time, (summary.min_latency_ns, summary.mean_latency_ns, summary.max_latency_ns))
        parts.append("latency min {}, mean {}, max {}".format(*latencies))
    return f"#{c.number}  {name}  {c.host} qp={host_qp} > {c.target} qp={c.target_qp:#x}  {', '.join(parts)}"

"""What `ibwire routes` prints."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ibwire._words import counted
from ibwire.cli.topology_report import size_line
from ibwire.routing import Check, Routes, Trace

_VERSION = 1


def of_trace(trace: Trace, format: str) -> str:
    return json.dumps({"version": _VERSION} | _trace(trace), indent=2) if format == "json" else str(trace)


def of_check(routes: Routes, check: Check, limit: int, format: str) -> str:
    if format == "json":
        return json.dumps(_described(routes, check), indent=2)
    return "\n".join(_lines(routes, check, limit))


def _lines(routes: Routes, check: Check, limit: int) -> Iterator[str]:
    made = f"{routes.engine} routes" if routes.engine else "recorded routes"
    yield f"{size_line(routes.topology)}; {made}{f', LMC {routes.lmc}' * bool(routes.lmc)}"
    for length, count in check.lengths.items():
        yield f"{counted(count, 'route')} between hosts through {counted(length, 'switch')}"
    if check.loads:
        port, most = max(check.loads.items(), key=lambda item: item[1])
        least = min(check.loads.values())
        spread = f"{most:,}" if least == most else f"{least:,} to {most:,}, with the most out of {port}"
        yield f"routes on each link between switches: {spread}"
    lost = [f"{trace.destination} from {trace}" for trace in check.unreachable]
    yield from _listed("unreachable", lost, check.unreachable_count)
    yield from _listed("forwarding loop", check.forwarding_loops, check.forwarding_loop_count)
    yield from _listed("credit loop", check.credit_loops, 0)
    cycles = "at least " * (len(check.credit_loops) == limit) + counted(len(check.credit_loops), "credit loop")
    yield (
        f"{counted(check.routes, 'route')} checked: {check.unreachable_count:,} unreachable, "
        f"{counted(check.forwarding_loop_count, 'forwarding loop')}, {cycles}"
    )


def _listed(title: str, findings: Sequence[object], count: int) -> Iterator[str]:
    yield from (f"{title}: {finding}" for finding in findings)
    if count > len(findings):
        yield f"{title}: {count - len(findings):,} more; --limit lists them"


def _trace(trace: Trace) -> dict[str, Any]:
    ends = {"source": str(trace.source), "destination": str(trace.destination), "lid": trace.lid}
    return ends | {"hops": [hop._asdict() for hop in trace.hops], "problem": trace.problem}


def _described(routes: Routes, check: Check) -> dict[str, Any]:
    return {
        "version": _VERSION,
        "ok": check.ok,
        "engine": routes.engine,
        "lmc": routes.lmc,
        "roots": routes.roots,
        "notes": routes.notes,
        "routes": check.routes,
        "unreachable_count": check.unreachable_count,
        "unreachable": list(map(_trace, check.unreachable)),
        "forwarding_loop_count": check.forwarding_loop_count,
        "forwarding_loops": [
            {"destination": str(loop.destination), "lid": loop.lid, "ports": list(map(str, loop.ports))}
            for loop in check.forwarding_loops
        ],
        "credit_loops": [
            [{"port": str(port), "lane": lane} for port, lane in loop.channels] for loop in check.credit_loops
        ],
        "lengths": check.lengths,
        "loads": {str(port): load for port, load in check.loads.items()},
    }

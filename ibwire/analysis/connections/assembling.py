"""From the kernel's flows and incidents to a report."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ibwire._kernel import lib
from ibwire._units import time_text
from ibwire._words import counted
from ibwire.analysis.connections.causes import CAUSES, Seen, findings_of
from ibwire.analysis.connections.engine import Engine, Incident
from ibwire.analysis.connections.handshakes import TRANSPORTS, address_text
from ibwire.analysis.connections.matching import addresses_of, matched
from ibwire.analysis.connections.mirroring import MOST_COPIES
from ibwire.analysis.connections.model import (
    KINDS,
    Connection,
    Direction,
    End,
    Finding,
    Lane,
    Pairing,
    Pauses,
    Spread,
    Totals,
)
from ibwire.wire.notation import mac_text

_OPERATIONS = ("send", "write", "read", "atomic", "other")  # By enum ibw_operation.
_UNSURE = ("timing", "only-candidate")
# Where flows were joined only by timing, one loss shows in each: by its NAK, and by the going back.
_SHOWN_BY_RESPONSES = {lib.IBW_LOST_WITHOUT_NAK: lib.IBW_LOST_SOMEWHERE, lib.IBW_TIMEOUT_ONE_SIDED: lib.IBW_NOT_READY}


def _spread(values: Any) -> Spread | None:
    return (
        Spread(values.count, values.least, round(values.sum / values.count, 1), values.most) if values.count else None
    )


class Assembler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._incidents: dict[int, dict[int, list[Incident]]] = defaultdict(lambda: defaultdict(list))
        self._storms: dict[int, tuple[int, Incident]] = {}  # By pause report: how many, and the longest.

    def collect(self) -> None:
        for incident in self._engine.incidents():
            if incident.cause in CAUSES:
                self._incidents[incident.flow][incident.cause].append(incident)
            elif incident.cause == lib.IBW_PAUSE_STORM:
                count, longest = self._storms.get(incident.psn, (0, incident))
                self._storms[incident.psn] = count + 1, max(longest, incident, key=lambda storm: storm.detail)

    def _is_mirrored(self, flow: Any) -> bool:
        """A mirror may copy some flows and not others, so that the capture as a whole did not show it.
        It makes few copies of many packets: many of one packet are the sender's or the network's."""
        return bool(flow.packets > 1 and max(0.4 * flow.packets, 3) <= flow.copies <= MOST_COPIES * flow.packets)

    def _direction(self, flow: Any, source: End, destination: End) -> Direction:
        traffic, duration_ns, is_mirrored = flow.traffic, flow.last_ns - flow.first_ns, self._is_mirrored(flow)
        slices = list(flow.slices)
        return Direction(
            source=source,
            destination=destination,
            packets=flow.packets + flow.copies * (not is_mirrored),
            first_frame=flow.first_frame,
            last_frame=flow.last_frame,
            operations={name: count for name, count in zip(_OPERATIONS, traffic.operations, strict=True) if count},
            message_sizes=_spread(traffic.sizes),
            payload_bytes=traffic.bytes,
            goodput_gbps=round(8 * traffic.bytes / duration_ns, 6) if duration_ns > 0 else None,
            slice_ns=flow.slice_ns,
            slice_bytes=tuple(slices[: max(duration_ns, 0) // flow.slice_ns + 1]),
            first_ns=flow.first_ns,
            last_ns=flow.last_ns,
            ack_latency_ns=_spread(flow.ack_latency),
            read_latency_ns=_spread(flow.read_latency),
            repeated_requests=flow.repeated_requests + flow.copied_requests * (not is_mirrored),
            retransmitted_bytes=flow.repeated_bytes,
            recovery_ns=flow.recovery_ns,
            naks={
                "sequence": flow.sequence_naks + flow.copied_naks * (not is_mirrored),
                "rnr": flow.rnr_naks,
                "other": flow.other_naks,
            },
            ecn_marks=flow.counts[lib.IBW_MARKED],
            cnps=flow.cnps,
            mirror_copies=flow.mirror_copies + flow.copies * is_mirrored,
        )

    def _causes(self, flows: tuple[Any, ...], ends: list[End], pairing: Pairing) -> Iterator[Seen]:
        counts = self._engine.analysis.counts
        is_capture_lossy = counts[lib.IBW_GAP_PROVEN] or counts[lib.IBW_GAP_UNREPAIRED]
        for index, flow in enumerate(flows):
            has_answers = flow.partner != lib.IBW_NO_FLOW and flows[1 - index].responses
            for cause, incidents in self._incidents.get(flow.serial, {}).items():
                twin = _SHOWN_BY_RESPONSES.get(cause) if pairing == "timing" else None
                if pairing == "timing" and cause == lib.IBW_RESPONSE_LOST_SOMEWHERE and incidents[0].other:
                    twin = cause if not flows[1 - index].responses else None  # The requests show it too.
                if (
                    (cause in (lib.IBW_COPIED, lib.IBW_ANSWERED_TWICE) and self._is_mirrored(flow))
                    or (cause == lib.IBW_LOST_TAIL and (is_capture_lossy or not has_answers))  # It may be the ACK.
                    or (flow.counts[lib.IBW_WRONG_START] and CAUSES[cause].kind == "packet-lost")
                    or (twin is not None and flows[1 - index].counts[twin])
                ):
                    continue
                if cause == lib.IBW_TIMEOUT_ONE_SIDED and has_answers:  # The first of them had yet to come.
                    incidents = [incident._replace(cause=lib.IBW_TIMEOUT_UNANSWERED) for incident in incidents]
                yield Seen(flow.counts[cause], incidents, ends[index].address, ends[1 - index].address)

    def _connection(self, pairing: Pairing, flows: tuple[Any, ...]) -> Connection:
        agreed = self._engine.handshakes.agreed
        # The client comes first, or else whoever made the first request.
        flows = tuple(
            sorted(flows, key=lambda f: (f.serial not in agreed, f.first_request_frame or 2**63, f.first_frame))
        )
        first = flows[0]
        service, form = agreed.get(first.serial, (None, max(flow.icrc_form for flow in flows)))
        source, destination = (address_text(int.from_bytes(address), form) for address in addresses_of(first))
        ends = [End(source, flows[1].dest_qp if flows[1:] else first.src_qp or None), End(destination, first.dest_qp)]
        directions = [self._direction(flow, ends[i], ends[1 - i]) for i, flow in enumerate(flows) if flow.packets]
        findings = sorted(findings_of(self._causes(flows, ends, pairing)), key=lambda finding: finding._rank)
        transport, mtu = TRANSPORTS.get(first.transport, "unknown"), max(flow.mtu for flow in flows) or None
        is_sure = pairing not in _UNSURE
        return Connection((ends[0], ends[1]), transport, pairing, is_sure, mtu, service, (*directions,), (*findings,))

    def connections(self) -> tuple[Connection, ...]:
        flows = self._engine.finish()
        self.collect()
        found = [self._connection(*match) for match in matched(flows)]
        found += self._engine.handshakes.failed_connections()

        def order(connection: Connection) -> tuple[tuple[int, int], int]:
            worst = connection.findings[0]._rank if connection.findings else (len(KINDS), 0)
            return worst, min((direction.first_frame for direction in connection.directions), default=0)

        return tuple(sorted(found, key=order))

    def pauses(self) -> tuple[Pauses, ...]:
        analysis = self._engine.analysis
        reports = (analysis.pauses[index] for index in range(analysis.pause_count))
        found = (Pauses(mac_text(r.source), r.priority, r.pauses, r.resumes, r.paused_ns) for r in reports)
        return tuple(sorted(found, key=lambda pauses: (pauses.priority, pauses.source)))

    def storms(self) -> Iterator[Finding]:
        for index, (count, storm) in self._storms.items():
            report, length = self._engine.analysis.pauses[index], time_text(1000 * storm.detail)
            # The link may be slower than the rate that was given. If it is not, these pauses lapse between frames.
            is_unbroken = report.paused_ns >= 0.9 * storm.detail
            deed = "kept priority {} paused" if is_unbroken else "paused priority {} again and again"
            message = (
                f"{mac_text(report.source)} {deed.format(report.priority)} for {length} "
                f"with {counted(storm.other, 'PFC frame')} and no resume, from frame {storm.frames[0]} to frame "
                f"{storm.frames[1]}{f', the longest of {count:,} such storms' if count > 1 else ''}."
            )
            yield Finding("pause-storm", storm.frames[:2], message, count, True, storm.time_ns)

    def lanes(self) -> tuple[Lane, ...]:
        return tuple(
            Lane(interface, number, lane.data_packets, lane.flow_packets, _spread(lane.credits), lane.starved)
            for interface, lanes in enumerate(self._engine.analysis.lanes)
            for number, lane in enumerate(lanes)
            if lane.flow_packets
        )

    def totals(self, connections: tuple[Connection, ...], frames: int) -> Totals:
        analysis = self._engine.analysis
        names = ("naks", "repeated_requests", "mirror_copies", "ecn_marks", "cnps")
        sums = {name: sum(connection.total(name) for connection in connections) for name in names}
        return Totals(
            packets=analysis.packets,
            bad_icrc=analysis.bad_icrc,
            frames=frames,
            management_packets=analysis.management_packets,
            packets_without_icrc=analysis.packets_without_icrc,
            first_ns=max(analysis.first_ns, 0),
            last_ns=analysis.last_ns,
            **sums,
        )

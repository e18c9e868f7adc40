"""Soft-RoCE behind the conformance adapter."""

import time
from contextlib import ExitStack, suppress
from ipaddress import IPv6Address

from ibwire._closing import Closing
from ibwire._errors import Error, GuestError, SettingError, Unsupported
from ibwire.bridges.carrier_target import CarrierTarget
from ibwire.bridges.linux._guest import PATIENCE, Guest
from ibwire.conformance.target import Completion, Endpoint, Setup, Work
from ibwire.transport import Access, WcOpcode, WcStatus
from ibwire.transport.neighbours import Identity

_QP_TYPES = {"RC": 2, "UC": 3, "UD": 4}
_FENCE, _SOLICITED = 1, 4
_GLANCE = 0.002  # Seconds between looks at the wire while a command is under way.


class SoftRoceTarget(CarrierTarget, Closing):
    """Linux's software RoCE as a conformance target. A context manager. Without a `guest` it boots its own.

    Frames and commands travel apart, so it keeps them in order itself: a command waits until Linux has handled the
    frames sent before it, and a wait for a frame ends in silence only once the guest has shown that it is running.
    """

    def __init__(self, guest: Guest | None = None, *, ipv6: bool = False) -> None:
        with ExitStack() as cleanup:
            self.guest = guest or cleanup.enter_context(Guest())
            address, tester = self.guest.addresses(ipv6=ipv6)
            super().__init__(self.guest.carrier, address=address, tester=tester)
            self._gid_index = 2 if ipv6 else 1
            self._question = self._neighbours.question(Identity.of(tester), Identity.of(address).ip)
            self._has_sent = False
            self._driver = self.guest.start("ibwire-verbs <> /dev/vport0p2 >&0")
            self._reply()
            cleanup.callback(self._quit)
            self._cleanup = cleanup.pop_all()

    def open(self, setup: Setup) -> Endpoint:
        wanted, dest = setup.attributes, setup.attributes.dest or self.tester
        if wanted.pkey != 0xFFFF:
            raise Unsupported("Soft-RoCE has only the default partition, 0xffff")
        if (dest.ip, dest.mac, dest.vlan) != (self.tester.ip, self.tester.mac, None):
            raise SettingError("dest", f"the guest's only peer is {self.tester!r}")
        access = setup.region_access
        if access & (Access.REMOTE_WRITE | Access.REMOTE_ATOMIC):
            access |= Access.LOCAL_WRITE
        self._has_sent = True  # The question that this causes also tells Linux the tester's MAC.
        values = self._command(
            "o",
            *(_QP_TYPES[setup.service], setup.region_size, access, wanted.access, wanted.qkey, wanted.dest_qp or 0),
            *(wanted.path_mtu.bit_length() - 8, wanted.rq_psn, wanted.sq_psn),
            *(wanted.max_dest_rd_atomic, wanted.max_rd_atomic),
            *(wanted.min_rnr_timer, wanted.timeout, wanted.retry_cnt, wanted.rnr_retry),
            *(self._gid_index, dest.traffic_class, dest.hop_limit),
            data=IPv6Address(dest.ip if self._gid_index == 2 else f"::ffff:{dest.ip}").packed,
        )
        self._cross_wire()
        self._frames.clear()
        return Endpoint(*(int(value, 16) for value in values))

    def post_send(self, work: Work) -> None:
        self._command(
            "s",
            *(work.wr_id, work.offset, work.length, work.opcode, _FENCE * work.fence | _SOLICITED * work.solicited),
            *(work.imm_data, work.remote_addr, work.rkey, work.compare_add, work.swap),
        )

    def post_recv(self, wr_id: int, offset: int, length: int) -> None:
        self._command("r", wr_id, offset, length)

    def poll(self) -> list[Completion]:
        values = (int(value, 16) for value in self._command("p"))
        return [
            Completion(wr_id, WcStatus(status))
            if status
            else Completion(wr_id, WcStatus.SUCCESS, WcOpcode(opcode), size, immediate if has_immediate else None)
            for wr_id, status, opcode, size, has_immediate, immediate in zip(*[values] * 6, strict=True)
        ]

    def read(self, offset: int, length: int) -> bytes:
        return bytes.fromhex("".join(self._command("g", offset, length)))

    def write(self, offset: int, data: bytes) -> None:
        self._command("w", offset, len(data), data=data)

    def send(self, frame: bytes) -> None:
        super().send(frame)
        self._has_sent = True

    def receive(self, timeout_ps: int) -> tuple[bytes, int] | None:
        if (arrived := super().receive(timeout_ps)) is not None:
            return arrived
        self._command("n")
        self._cross_wire()
        return super().receive(0)

    def _cross_wire(self) -> None:
        """Linux answers a question for its MAC after the frames that it was given, and those that it has sent."""
        replies, deadline = self._neighbours.replies, time.monotonic() + PATIENCE
        self.guest.carrier.send(self._question)
        while self._neighbours.replies == replies:
            if not self._listen(deadline - time.monotonic()):
                raise self.guest._failure("does not answer on its network")
        self._has_sent = False

    def _command(self, letter: str, *numbers: int, data: bytes = b"") -> list[str]:
        if not all(0 <= number < 2**64 for number in numbers):
            raise Error("the target takes no number that is negative, or has more than 64 bits")
        if self._driver.status is not None:
            raise GuestError("the target is closed")
        if self._has_sent:
            self._cross_wire()
        self.guest._spare_port.write(" ".join([letter, *(f"{number:x}" for number in numbers), data.hex()]))
        return self._reply()

    def _reply(self) -> list[str]:
        deadline = time.monotonic() + PATIENCE
        while (line := self.guest._spare_port.read(_GLANCE)) is None:
            while self._listen(0):
                pass
            if self._driver.done():
                raise GuestError(f"the guest's verbs program has ended: {' '.join(self._driver.output.split())}")
            if time.monotonic() > deadline:
                raise self.guest._failure("does not answer")
        verdict, *values = line.split()
        if verdict != "ok":
            raise Error(f"Soft-RoCE refused: {' '.join(values)}")
        return values

    def _quit(self) -> None:
        with suppress(GuestError):
            self.guest._spare_port.write("q")
            self._driver.wait()

    def close(self) -> None:
        self._cleanup.close()

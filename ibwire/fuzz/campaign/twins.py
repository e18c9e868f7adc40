"""The plain valid packet that a case is compared with."""

from collections.abc import Iterable
from functools import lru_cache

from ibwire.fuzz.case import Case
from ibwire.fuzz.differences import with_opcode, with_payload
from ibwire.fuzz.mutator import Mutator
from ibwire.wire.decode import decode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.packet import Packet

_PLAIN_PAYLOAD = 8


class Twins:
    """Makes a case's twin: a valid packet of the same opcode, with its seed's addresses and keys."""

    def __init__(self, mutator: Mutator, sweep: Iterable[Case]) -> None:
        self._mutator = mutator
        self._models: dict[int | None, Packet] = {}
        for case in sweep:
            if case.expected == "accept" and case.opcode is not None:
                self._models.setdefault(case.opcode, case.packet)
        self._made = lru_cache(maxsize=4096)(self._make)

    def of(self, seed: Packet, opcode: int | None) -> Packet:
        return self._made(bytes(seed), opcode)

    def _make(self, seed_data: bytes, opcode: int | None) -> Packet:
        seed = decode(seed_data, self._mutator.link)
        if BTH not in seed:
            return seed
        model = twin = self._models.get(opcode, seed) if opcode != seed.bth.opcode else seed
        if model is not seed:
            twin = self._valid(with_opcode(seed, model) / bytes(len(model.payload))) or model
        if len(twin.payload) not in (0, _PLAIN_PAYLOAD):
            twin = self._valid(with_payload(twin, twin.payload[:_PLAIN_PAYLOAD].ljust(_PLAIN_PAYLOAD, b"\0"))) or twin
        return twin

    def _valid(self, packet: Packet) -> Packet | None:
        case = self._mutator.judge(bytes(packet))
        return case.packet if case.expected == "accept" else None

"""Mutating seed packets by their structure. The work is done in csrc/fuzz/."""

import operator
import os
import struct
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count as counting
from typing import Any, cast

from ibwire._errors import Error, FieldError
from ibwire._kernel import ffi, lib
from ibwire._words import names_in, quoted, suggestion
from ibwire.analysis.rules import RULES
from ibwire.capture.packets import read
from ibwire.capture.source import Source
from ibwire.fuzz.case import CHANGE, Case
from ibwire.fuzz.framings import Framing, built_in_seeds
from ibwire.fuzz.seeds import Seeds
from ibwire.query.fields import FIELDS, HEADERS, find_either
from ibwire.wire.decode import decode, link_number
from ibwire.wire.field import Field
from ibwire.wire.generated.constants import Opcode
from ibwire.wire.generated.headers import BTH
from ibwire.wire.header import Bytes, as_bytes
from ibwire.wire.packet import Packet
from ibwire.wire.segment import checked_mtu

MUTATIONS = {
    name: getattr(lib, f"IBW_MUTATE_{name.upper().replace('-', '_')}")
    for name in (
        "field", "opcode", "add-header", "remove-header", "resize", "truncate", "splice", "pad", "trailer", "payload",
        "crc", "cut",
    )
}  # fmt: skip

_CASE_START = struct.Struct("=IIQh?5xB")  # An ibw_case, up to its changes.
_CHANGES_AT, _BYTES_AT = ffi.offsetof("ibw_case", "changes"), ffi.offsetof("ibw_case", "bytes")
assert _CASE_START.size == ffi.offsetof("ibw_case", "change_count") + 1
_new_case = partial(ffi.new_allocator(should_clear_after_alloc=False), ffi.typeof("ibw_case *"))
_NUMBERS = 1 << 64


class Mutator:
    """Makes cases from seed packets. Case N depends only on the arguments and on N.

    `seeds` is a capture or some packets; without them, a few built-in ones in `framing` are used ("ipv4"
    unless given). `keep` names fields, or whole headers, that never change. `mutations` names those to
    use. With `mtu`, packets are made for that MTU and judged by it.
    """

    def __init__(
        self,
        seeds: "Source | Iterable[Packet] | Packet | None" = None,
        *,
        framing: Framing | None = None,
        seed: int = 0,
        keep: Iterable[str] = (),
        mutations: Iterable[str] | None = None,
        mtu: int | None = None,
    ) -> None:
        if seeds is not None and framing is not None:
            raise Error("the framing is for the built-in seeds; seeds of your own bring theirs")
        self.seed = _number("seed", seed)
        self.mtu = None if mtu is None else checked_mtu(mtu)
        self._kept = _kept_fields(_names(keep))
        self.keep = tuple(field.name for field in self._kept)
        self._kept_headers = {name.partition(".")[0] for name in self.keep}
        self.mutations = tuple(MUTATIONS if mutations is None else map(_mutation, _names(mutations)))
        if not self.mutations:
            raise Error(f"name at least one mutation: {', '.join(MUTATIONS)}")
        self._seeds = Seeds(built_in_seeds(framing or "ipv4") if seeds is None else _packets(seeds))
        self.link = self._seeds.link

        self._c_kept = ffi.new("uint16_t[]", [field.number for field in self._kept])
        self._c: Any = ffi.new("ibw_mutator *", {"link": link_number(self.link), "mtu": self.mtu or 0})
        self._c.samples, self._c.sample_count = self._seeds.c_samples, len(self._seeds.wires)
        self._c.kept, self._c.kept_count = self._c_kept, len(self._kept)
        self._c.mutations = sum({1 << MUTATIONS[name] for name in self.mutations})
        for kind, template in enumerate(self._seeds.templates):
            self._c.templates[kind] = template

    def __reduce__(self) -> tuple[Callable[..., "Mutator"], tuple[list[Packet]]]:
        return partial(Mutator, seed=self.seed, keep=self.keep, mutations=self.mutations, mtu=self.mtu), (self.seeds,)

    @property
    def seeds(self) -> list[Packet]:
        """The packets that cases start from: a few of each kind that the capture had."""
        return [packet.copy() for packet in self._seeds.packets]

    def _case_from(self, made: Any, number: int | None) -> Case:
        case, raw = Case(), ffi.buffer(made)
        size, sample, case._broken, case._opcode, case._is_whole, change_count = _CASE_START.unpack_from(raw)
        case.number, case.link, case._original = number, self.link, self._seeds.wires[sample]
        case._cargo = self._seeds.cargoes[sample]
        case.data = raw[_BYTES_AT : _BYTES_AT + size]
        case._changes = raw[_CHANGES_AT : _CHANGES_AT + change_count * CHANGE.size]
        return case

    def case(self, number: int) -> Case:
        return next(self.cases(1, number))

    def cases(self, count: int | None = None, start: int = 0) -> Iterator[Case]:
        """Cases by rising number: `count` of them, or without end."""
        start = _number("start", start)
        numbers = counting(start) if count is None else range(start, start + _number("count", count))
        return self._numbered(numbers)

    def _numbered(self, numbers: Iterable[int]) -> Iterator[Case]:
        made, make = _new_case(), lib.ibw_make_case
        for number in numbers:
            if not make(self._c, self.seed, number % _NUMBERS, made):
                raise Error(f"the mutations {', '.join(self.mutations)} find nothing to change in these seeds")
            yield self._case_from(made, number)

    def judge(self, data: Bytes | Packet) -> Case:
        """Any bytes as a case, unchanged."""
        case, judgement = Case(), ffi.new("ibw_judgement *")
        case.data = case._original = wire = bytes(data) if isinstance(data, Packet) else as_bytes(data)
        lib.ibw_judge(wire, len(wire), len(wire), self._c.link, self._c.mtu, judgement)
        case.number, case.link, case._changes, case._cargo = None, self.link, b"", lib.IBW_CARGO_NONE
        case._broken, case._opcode, case._is_whole = judgement.broken, judgement.opcode, judgement.is_whole
        return case

    def sweep(self) -> Iterator[Case]:
        """For each framing among the seeds: a valid packet of every opcode, and each rule broken alone in it."""
        for valid in self._every_opcode():
            yield valid
            packet = valid.packet
            kept = self._kept_in(packet)
            for rule in RULES.values() if valid.expected == "accept" else ():
                for broken in rule.breakings(packet):
                    if not kept or kept.items() <= self._kept_in(broken).items():
                        case = self.judge(broken)
                        case._original, case._changes = valid._original, valid
                        yield case

    def _every_opcode(self) -> Iterator[Case]:
        made = _new_case()
        for samples in self._seeds.by_framing():
            if "bth.opcode" in self.keep or BTH not in decode(self._seeds.wires[samples[0]], self.link):
                yield from (self.judge(self._seeds.wires[sample]) for sample in samples)
                continue
            for opcode in Opcode:
                sample = self._seeds.nearest(samples, opcode)
                if opcode != (Opcode.CNP if self.link == "infiniband" else Opcode.IB_CNP) and lib.ibw_recast(
                    self._c, sample, opcode, made
                ):
                    yield self._case_from(made, None)

    def _kept_in(self, packet: Packet) -> dict[Field, int]:
        headers = (header for header in packet.headers if header._NAME in self._kept_headers)
        return {field: value for header in headers for field, value in header._values() if field.name in self.keep}

    def mutate(self, data: Bytes, max_size: int, seed: int) -> bytes:
        """A custom mutator for Atheris: `atheris.Setup(argv, test_one, custom_mutator=mutator.mutate)`.

        Bytes that are no whole packet are replaced by a mutated seed.
        """
        wire, made = as_bytes(data), _new_case()
        for attempt in range(16):
            state = (self.seed + (seed << 4) + attempt) % _NUMBERS
            is_made = attempt < 8 and lib.ibw_mutate(self._c, wire, min(len(wire), 1 << 20), state, made)
            if (is_made or lib.ibw_make_case(self._c, self.seed, state, made)) and made.len <= max_size:
                break
        return bytes(ffi.buffer(made.bytes, max(min(made.len, max_size), 0)))


def _number(name: str, value: int) -> int:
    if not 0 <= operator.index(value) < _NUMBERS:
        raise Error(f"{name} must be from 0 to 2^64 - 1, not {quoted(value)}")
    return int(value)


def _names(names: Iterable[str]) -> list[str]:
    return [name.lower() for name in names_in(names)]


def _mutation(name: str) -> str:
    if name not in MUTATIONS:
        advice = suggestion(name, MUTATIONS) or f"; there are {', '.join(MUTATIONS)}"
        raise Error(f"there is no mutation {quoted(name)}{advice}")
    return name


def _kept_fields(names: list[str]) -> list[Field]:
    kept: list[Field] = []
    for name in names:
        if name in HEADERS:
            prefixes = ("ipv4.", "ipv6.") if name == "ip" else f"{name}."
            kept += [f for f in FIELDS.values() if f.name.startswith(prefixes) and _is_given(f)]
            continue
        for field in find_either(name):
            if field.name.startswith("ip."):
                kept += [FIELDS[field.name.replace("ip.", f"{version}.")] for version in ("ipv4", "ipv6")]
            elif field.number >= lib.IBW_FRAME_NUMBER or field.name.endswith(("checksum", "lpcrc")):
                raise FieldError(f"{field.name} follows from the rest of the packet, so it cannot be kept")
            else:
                kept.append(field)
    return list(dict.fromkeys(kept))


def _is_given(field: Field) -> bool:
    return field.number < lib.IBW_FRAME_NUMBER and not field.pin & ~lib.IBW_PINS_INFERRED


def _packets(seeds: "Source | Iterable[Packet] | Packet") -> Iterable[Packet]:
    if isinstance(seeds, str | os.PathLike) or hasattr(seeds, "read"):
        return read(cast("Source", seeds), where="frame.rdma")
    return [seeds] if isinstance(seeds, Packet) else seeds

"""The usual mistakes in computing an ICRC, and the search for those that give a value.

Mistakes are tried alone and in pairs, each with every wrong way of finishing the sum: some thousands of
values out of 2^32, so a match is hardly ever chance. Solving for a 16-bit field is chance once in 65,536.
"""

import zlib
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from ibwire.analysis.icrc.recipe import ONES, VARIANT_FIELDS, Recipe

_ALL_ONES = 0xFFFFFFFF
_POLYNOMIAL, _CASTAGNOLI = 0xEDB88320, 0x82F63B78
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

# What is left unmasked, by the names that people know it by.
_VARIANT = {
    "the virtual lane": ("lrh.vl",),
    "the ECN field": ("ipv4.ecn", "ipv6.ecn"),
    "the DSCP field": ("ipv4.dscp", "ipv6.dscp"),
    "the type-of-service byte (DSCP and ECN)": ("ipv4.dscp", "ipv4.ecn"),
    "the traffic class": ("grh.tclass", "ipv6.dscp", "ipv6.ecn"),
    "the flow label": ("grh.flow_label", "ipv6.flow_label"),
    "the TTL": ("ipv4.ttl",),
    "the hop limit": ("grh.hop_limit", "ipv6.hop_limit"),
    "the IPv4 checksum": ("ipv4.checksum",),
    "the UDP checksum": ("udp.checksum",),
    "BTH byte 4 (FECN, BECN and six reserved bits)": ("bth.fecn", "bth.becn", "bth.reserved1"),
    "FECN and BECN": ("bth.fecn", "bth.becn"),
    "the six reserved bits of BTH byte 4": ("bth.reserved1",),
    "the whole IP header or GRH": tuple(name for name in VARIANT_FIELDS if name.startswith(("ip", "grh"))),
}
_INVARIANT = {
    "the IP id": ("ipv4.id",),
    "the IP flags and fragment offset": ("ipv4.reserved", "ipv4.df", "ipv4.mf", "ipv4.frag_offset"),
    "the IP version": ("grh.ip_version", "ipv6.version"),
    "the UDP source port": ("udp.sport",),
    "the seven reserved bits after AckReq": ("bth.reserved2",),
    "the byte that holds AckReq": ("bth.ack_req", "bth.reserved2"),
    "the link version": ("lrh.lver",),
}
# Fields that are often filled in after the ICRC was computed.
_LATE_FIELDS = {
    "ipv4.id": "IP id", "udp.sport": "UDP source port", "ipv4.total_len": "IP length", "udp.length": "UDP length",
    "lrh.slid": "SLID", "lrh.dlid": "DLID",
}  # fmt: skip
# Each turns the right CRC into the wrong one, as a number in wire order, and is its own inverse.
_ENDINGS: dict[str, Callable[[int], int]] = {
    "the four bytes are swapped (the low byte of the CRC goes first)": lambda n: int.from_bytes(n.to_bytes(4)[::-1]),
    "the final inversion is missing": lambda n: n ^ _ALL_ONES,
    "the bits of each ICRC byte are reversed": lambda n: int.from_bytes(n.to_bytes(4).translate(_REVERSED_BITS)),
}


@cache
def _crc32c_of_byte(register: int) -> int:
    for _ in range(8):
        register = register >> 1 ^ _CASTAGNOLI * (register & 1)
    return register


def _crc32c(data: bytes, value: int) -> int:
    register = value ^ _ALL_ONES
    for byte in data:
        register = register >> 8 ^ _crc32c_of_byte(register & 0xFF ^ byte)
    return register ^ _ALL_ONES


class _Sum(NamedTuple):
    """One way of computing the CRC."""

    prefix: bytes
    mask: int
    cleared: int = 0
    dropped: int = 0  # Bytes left off the end.
    suffix: bytes = b""
    start: int = _ALL_ONES
    word_bytes: int = 1  # The input is taken in words of this size, last byte first.
    reflects_input: bool = True
    skipped: int = 0  # Bytes left off the start of the headers.
    crc: Callable[[bytes, int], int] = zlib.crc32

    def of(self, recipe: Recipe, flipped: int = 0) -> int:
        head = ((recipe.head | self.mask) & ~self.cleared ^ flipped).to_bytes(recipe.head_size)
        data = self.prefix + head[self.skipped :] + recipe.body
        data = data[: max(len(data) - self.dropped, 0)] + self.suffix
        if self.word_bytes > 1:
            data = b"".join(data[at : at + self.word_bytes][::-1] for at in range(0, len(data), self.word_bytes))
        if not self.reflects_input:
            data = data.translate(_REVERSED_BITS)
        return int.from_bytes(self.crc(data, self.start ^ _ALL_ONES).to_bytes(4, "little"))


def _mistakes(recipe: Recipe) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with what it changes in a _Sum. Masks are given as the bits to flip, so that they combine."""
    if recipe.prefix and recipe.is_native:
        yield "the LRH was left out, where eight 0xFF bytes stand for it", {"prefix": b""}
        yield "the LRH was not masked", {"prefix": recipe.outside}
        only_vl = bytes([recipe.outside[0] | 0xF0]) + recipe.outside[1:]
        yield "only the virtual lane was masked, but before a GRH the whole LRH is", {"prefix": only_vl}
    elif recipe.prefix:
        yield "the eight leading 0xFF bytes were left out", {"prefix": b""}
        yield "the Ethernet header was summed in place of the eight leading 0xFF bytes", {"prefix": recipe.outside}
        yield "the Ethernet header was summed too", {"prefix": ONES + recipe.outside}
    else:
        whole_lrh = (1 << 64) - 1 << 8 * recipe.head_size - 64
        yield "the whole LRH was masked, but without a GRH only its lane is", {"mask": whole_lrh & ~recipe.mask}
        yield "eight 0xFF bytes were put first, as in RoCE", {"prefix": ONES}
    if recipe.prefix:
        yield "the eight leading bytes were zeros, not 0xFF", {"prefix": bytes(8)}
        yield "four leading 0xFF bytes were summed, not eight", {"prefix": ONES[:4]}
    for name, fields in _VARIANT.items():
        if mask := recipe.mask_of(*fields):
            yield f"{name} {'were' if name.endswith(('BECN', 'byte 4')) else 'was'} not masked", {"mask": mask}
    yield "no field was masked", {"mask": recipe.mask}
    yield "fields were masked with zeros, not ones", {"cleared": recipe.mask}
    for name, fields in _INVARIANT.items():
        if mask := recipe.mask_of(*fields):
            yield f"{name} should not have been masked", {"mask": mask}
    if recipe.pad_len:
        yield "the pad bytes were left out", {"dropped": recipe.pad_len}
    yield "the ICRC's own four bytes were summed, as zeros", {"suffix": bytes(4)}
    yield "the CRC register started at zero, not at all ones", {"start": 0}
    yield "each byte was summed from its top bit (the CRC is a reflected one)", {"reflects_input": False}
    for size in (4, 8):
        yield f"the bytes of each {8 * size}-bit word were summed in reverse order", {"word_bytes": size}


def _lone_mistakes(recipe: Recipe) -> Iterator[tuple[str, dict[str, Any]]]:
    """Rarer ones. Pairing these too would make a match by chance more likely."""
    size = len(recipe.prefix) + recipe.head_size + len(recipe.body)
    yield "the polynomial was that of CRC-32C, not Ethernet's", {"crc": _crc32c}
    yield "the ICRC's own four bytes were summed, as ones", {"suffix": ONES[:4]}
    yield "the sum began at the BTH", {"prefix": b"", "skipped": recipe.bth_at}
    yield "the headers before the BTH were left out", {"skipped": recipe.bth_at}
    if recipe.body:
        yield "the payload was left out", {"dropped": len(recipe.body)}
    yield "the last four bytes before the ICRC were left out", {"dropped": 4}
    for beat in (8, 16, 32, 64, 128):
        # A bench may count its beats from the start of the frame, or from the first byte summed.
        for rest in {size % beat, (size - len(recipe.prefix) + len(recipe.outside)) % beat} - {0}:
            yield f"the last beat of a {8 * beat}-bit bus was summed whole, with zeros", {"suffix": bytes(beat - rest)}
            yield f"the last beat of a {8 * beat}-bit bus, which is not full, was left out", {"dropped": rest}


def _wrong_sums(recipe: Recipe) -> Iterator[tuple[tuple[str, ...], _Sum]]:
    """The simplest first."""
    mistakes = list(_mistakes(recipe))
    for count in range(3):
        for chosen in combinations(mistakes, count):
            way = _Sum(recipe.prefix, recipe.mask)
            for _, change in chosen:
                way = way._replace(**{**change, "mask": way.mask ^ change.get("mask", 0)})
            yield tuple(name for name, _ in chosen), way
    for name, change in _lone_mistakes(recipe):
        yield (name,), _Sum(recipe.prefix, recipe.mask)._replace(**change)


def _before_endings(found: int) -> dict[int, tuple[str, ...]]:
    """What the CRC would have been, had it been finished in each wrong way. They commute."""
    values: dict[int, tuple[str, ...]] = {found: ()}
    for name, ending in _ENDINGS.items():
        values = {ending(value): (*names, name) for value, names in values.items()} | values
    return values


def _solve(recipe: Recipe, mask: int, wanted: int) -> int | None:
    """The bits within `mask` to flip in the headers, to get this CRC. A CRC is linear, so this is elimination."""
    right = _Sum(recipe.prefix, recipe.mask)
    base = right.of(recipe)
    basis: list[tuple[int, int]] = []

    def reduced(effect: int, bits: int) -> tuple[int, int]:
        for other_effect, other_bits in basis:
            if effect ^ other_effect < effect:
                effect, bits = effect ^ other_effect, bits ^ other_bits
        return effect, bits

    while mask:
        bit, mask = mask & -mask, mask & mask - 1
        basis.append(reduced(right.of(recipe, bit) ^ base, bit))
    left, flipped = reduced(wanted ^ base, 0)
    return None if left else flipped


def _stale_field(recipe: Recipe, name: str, wanted: int) -> str | None:
    mask = recipe.mask_of(name)
    if not mask or not (flipped := _solve(recipe, mask, wanted)):
        return None
    shift = (mask & -mask).bit_length() - 1
    sent, summed = (recipe.head & mask) >> shift, ((recipe.head ^ flipped) & mask) >> shift
    return f"it was computed with a stale {_LATE_FIELDS[name]}, {summed:#x}, but the packet has {sent:#x}"


def _flipped_bit(recipe: Recipe) -> str | None:
    """Runs the CRC backwards over the difference, which comes to a lone 1 where a single bit was flipped."""
    difference = recipe.found ^ _Sum(recipe.prefix, recipe.mask).of(recipe)
    if difference.bit_count() == 1:
        return "one bit of the ICRC itself is flipped"
    register, size = int.from_bytes(difference.to_bytes(4), "little"), recipe.head_size + len(recipe.body)
    for steps in range(1, 8 * size + 1):
        register = (register ^ _POLYNOMIAL) << 1 | 1 if register >> 31 else register << 1
        if register == 1:
            at, bit = divmod(8 * size - steps, 8)
            name = recipe.field_at(8 * (recipe.head_size - 1 - at) + bit) if at < recipe.head_size else "the payload"
            place = f"bit {bit} of byte {len(recipe.outside) + at}{f', in {name},' if name else ''}"
            return f"{place} was flipped after the ICRC was computed"
    return None


def diagnose(recipe: Recipe) -> tuple[str, ...]:
    """The fewest mistakes that give the ICRC found, or none."""
    if recipe.found in (0, _ALL_ONES):
        return ("the ICRC was never filled in, as when a host captures before its adapter adds it",)
    endings = _before_endings(recipe.found)
    matches = [(*names, *endings[value]) for names, way in _wrong_sums(recipe) if (value := way.of(recipe)) in endings]
    if matches:
        return min(matches, key=len)
    # The IP id comes before a flipped bit, since an id that is off by one is often just that.
    cause = _stale_field(recipe, "ipv4.id", recipe.found) or _flipped_bit(recipe)
    for name in _LATE_FIELDS:
        cause = cause or _stale_field(recipe, name, recipe.found)
    if cause:
        return (cause,)
    for value, names in endings.items():
        if len(names) == 1 and (cause := _stale_field(recipe, "ipv4.id", value)):
            return (cause, *names)
    return ()

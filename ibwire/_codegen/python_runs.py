"""The parts of a header class that are for its runs of bytes: plain ones, tables and text."""

from dataclasses import dataclass

from ibwire._codegen.placement import FIELDS_OF, starts
from ibwire.spec import HeaderSpec
from ibwire.spec.model import Octets, Table, Text


def _property(name: str, doc: str, types: tuple[str, str], reading: str, writing: str) -> list[str]:
    getter = ["@property", f"def {name}(self) -> {types[0]}:", f'    """{doc}."""', f"    return {reading}"]
    return ["", *getter, "", f"@{name}.setter", f"def {name}(self, value: {types[1]}) -> None:", f"    {writing}"]


@dataclass(frozen=True)
class PlacedRun:
    header: HeaderSpec
    name: str
    member: Octets
    start: int  # In bytes.

    @property
    def constant(self) -> str:
        return f"_{self.header.name}_{self.name}".upper()

    @property
    def has_entries(self) -> bool:
        return isinstance(self.member, Table)

    def _types(self) -> tuple[str, str, str]:
        """As it is read, as it is written, and its empty value."""
        if isinstance(self.member, Text):
            return "str", "str", '""'
        if isinstance(self.member, Table):
            entry = "tuple[int, int]" if len(self.member.entry_names) == 2 else "int"
            return f"tuple[{entry}, ...]", f"Iterable[{entry}]", "()"
        return "bytes", "Bytes", 'b""'

    def descriptor(self) -> str:
        table, name = self.member, f"{self.header.name}.{self.name}"
        place = f'"{name}", {self.start}, {table.width // 8}'
        if not isinstance(table, Table):
            return f"{self.constant} = Run({place})\n"
        first, bits = next(field for field in FIELDS_OF[self.header.name] if field.table == self.name), table.entry
        form = f"{bits.default}, {bits.width}, pairs={len(table.entry_names) == 2}, is_hex={bits.style == 'hex'}"
        run = f"TextRun({place})" if isinstance(table, Text) else f"TableRun({place}, {form})"
        return (
            f"{self.constant} = {run}\n{self.constant}_ENTRIES = entry_fields(\n"
            f'    Field(\n        {first.number}, "{name}", {first.start}, {bits.width}, '
            f'{8 * self.header.size - first.end}, "{bits.style}", {bits.default}, 0,\n        "{bits.docs}",\n    ),\n'
            f"    {table.entry_names}, {table.count},\n)\n"
        )

    def parameter(self) -> str:
        return "{}: {} = {}".format(self.name, *self._types()[1:])

    def placing(self) -> list[str]:
        """The value is not asked whether it is true, which a numpy array would refuse to say."""
        after = 8 * (self.header.size - self.start) - self.member.width
        kind = {"()": "tuple", '""': "str"}.get(self._types()[2], "bytes")
        return [
            f"if {self.name}.__class__ is not {kind} or {self.name}:",
            f"    bits ^= {self.constant}.flips({self.name}){f' << {after}' * bool(after)}",
        ]

    def accessors(self) -> list[str]:
        reading = f"self._stack._head[self._at + {self.start} : self._at + {self.start + self.member.width // 8}]"
        reading = f"{self.constant}.read({reading})" if self.has_entries else reading
        writing = f"self._assign_run({self.constant}, value)"
        return _property(self.name, self.member.docs, self._types()[:2], reading, writing)


def runs_of(spec: HeaderSpec) -> list[PlacedRun]:
    runs = {name: member for name, member in spec.members.items() if isinstance(member, Octets)}
    return [PlacedRun(spec, name, member, starts(spec)[name] // 8) for name, member in runs.items()]


def rest_accessors(spec: HeaderSpec) -> list[str]:
    if not spec.rest:
        return []
    doc = "All that follows this header in the payload"
    return _property(spec.rest, doc, ("bytes", "Bytes"), "self._rest()", "self._replace_rest(value)")

"""scapy fields that read and print as ibwire's do."""

from typing import Any

from scapy.fields import BitField, XStrFixedLenField
from scapy.fields import Field as ScapyField
from scapy.packet import Packet as ScapyPacket

from ibwire.wire.field import Field
from ibwire.wire.runs import Run


def field_name(name: str) -> str:
    """scapy keeps some names, such as `original`, for itself."""
    return f"{name}_" if name in dir(ScapyPacket) else name


class HeaderField(BitField):
    __slots__ = ("source",)

    def __init__(self, source: Field, *, is_derived: bool) -> None:
        name = field_name(source.name.partition(".")[2])
        self.source = source
        super().__init__(name, None if is_derived else source.default, source.width)

    def any2i(self, pkt: ScapyPacket | None, x: Any) -> Any:
        if isinstance(x, list):
            return [self.any2i(pkt, item) for item in x]
        return self.source.checked(x) if isinstance(x, int | str | bytes) else x

    def i2m(self, pkt: ScapyPacket | None, x: Any) -> Any:
        return self.source.default if x is None else x

    def i2h(self, pkt: ScapyPacket | None, x: Any) -> Any:
        return self.source.text(x) if self.source.is_address and isinstance(x, int) else x

    def i2repr(self, pkt: ScapyPacket | None, x: Any) -> str:
        return self.source.text(x) if isinstance(x, int) else repr(x)


class RunField(XStrFixedLenField):
    """A table, a text or reserved bytes. It holds bytes, and takes ibwire's form too."""

    __slots__ = ("source",)

    def __init__(self, source: Run) -> None:
        self.source = source
        super().__init__(field_name(source.name.partition(".")[2]), source.default, source.size)

    def any2i(self, pkt: ScapyPacket | None, x: Any) -> Any:
        return self.source.checked(x) if isinstance(x, str | tuple) else x


class TrailingField(ScapyField[Any, Any]):
    """A pad or a CRC. It follows the payload, so the header's own bytes leave it out.

    None is automatic. Bytes go out as they are, so b"" stands for a CRC that is missing.
    """

    __slots__ = ("source",)

    def __init__(self, name: str, source: Field | None = None) -> None:
        self.source = source
        super().__init__(name, None)

    def addfield(self, pkt: ScapyPacket, s: bytes, val: Any) -> bytes:
        return s

    def getfield(self, pkt: ScapyPacket, s: bytes) -> tuple[bytes, Any]:
        return s, b""

    def m2i(self, pkt: ScapyPacket | None, x: bytes) -> Any:
        return int.from_bytes(x) if self.source and 8 * len(x) == self.source.width else x

    def i2m(self, pkt: ScapyPacket | None, x: Any) -> bytes | None:
        if x is None or isinstance(x, bytes):
            return x
        return self.source.checked(x).to_bytes(self.source.width // 8) if self.source else memoryview(x).tobytes()

    def i2repr(self, pkt: ScapyPacket | None, x: Any) -> str:
        return hex(x) if isinstance(x, int) else repr(x)

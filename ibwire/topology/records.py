"""The lines of an ibnetdiscover or ibsim file, gathered into one record for each node."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ibwire._errors import TopologyError
from ibwire._words import quoted
from ibwire.capture.source import Input
from ibwire.topology.parts import MOST_PORTS, Details, Kind
from ibwire.topology.text import feed_lines, plain
from ibwire.wire.numbers import LAST_UNICAST_LID

SPEEDS = ("SDR", "DDR", "QDR", "FDR10", "FDR", "EDR", "HDR", "NDR", "XDR", "GDR")  # The slowest first.

_MOST_LINES = 1_000_000
_KINDS: dict[str, Kind] = {"switch": "switch", "ca": "host", "hca": "host", "rt": "router", "router": "router"}
# ibsim's options are masks of what a port can do. These are their bits, from the lowest.
_WIDTH_BITS = (1, 4, 8, 12, 2)
_SPEED_BITS = {"s": ("SDR", "DDR", "QDR"), "e": ("FDR", "EDR", "HDR", "NDR")}
_OPTIONS = {"width": "w", "speed": "s", "extspeed": "e"}

_FLAGS = re.IGNORECASE | re.ASCII
_PORT = r"\[ ?(\d{1,9}) ?\] ?(?:\[ext \d+\] ?)?(?:\( ?(?:0x)?([0-9a-f]{1,16}) ?\) ?)?"
_CABLE = re.compile(rf'{_PORT}"([^"]+)" ?(?:{_PORT})?((?:[a-z] ?= ?\w{{1,9}} ?)*)(?:#(.*))?', _FLAGS)
_NODE = re.compile(rf'({"|".join(_KINDS)})\s+(\d{{1,9}})\s*"([^"]+)"\s*(?:#\s*(.*))?', _FLAGS)
_ASSIGNMENT = re.compile(r"([a-z]+) ?= ?(\w{1,20}) ?(?:\( ?(?:0x)?([0-9a-f]{1,16}) ?\) ?)?(?:#.*)?", _FLAGS)
_HEADING = re.compile(r"#|non-chassis nodes|chassis \d|hostname:|ibwarn:|pdebug", _FLAGS)
_COMMAND = re.compile(r'(include|module|do)[ ="]|@ ?\[', _FLAGS)
_MEANT_AS_RECORD = re.compile(rf"\[ ?\d|({'|'.join(_KINDS)}) \d|[a-z]+(guid|id) ?[=+]", _FLAGS)
_ADDRESS = re.compile(r"\blid\s+(\d{1,9})\s+lmc\s+(\d{1,9})", _FLAGS)
_AFTER_BARE_TEXT = re.compile(r"\b((base|enhanced) port 0|lid \d)", _FLAGS)
_RATE = re.compile(r"\b(\d{1,9})x([a-z]\w*)?", _FLAGS)
_GUID_NAME = re.compile(r"[SHR]-([0-9a-f]{16})", _FLAGS)


class Plug(NamedTuple):
    """A cable, as one of its ends tells of it."""

    line: int
    port: int
    peer: str
    peer_port: int
    peer_guid: int
    width: int | None
    speed: str | None


@dataclass(slots=True)
class Record:
    line: int
    kind: Kind
    key: str  # What cables call it.
    ports: int
    guid: int
    details: Details
    port_guids: dict[int, int] = field(default_factory=dict)
    lids: dict[int, int] = field(default_factory=dict)
    plugs: list[Plug] = field(default_factory=list)

    @property
    def has_name(self) -> bool:
        """ibnetdiscover knows a node by its GUID. People who write for ibsim give it a name."""
        return not _GUID_NAME.fullmatch(self.key)


def records_in(file: Input) -> dict[str, Record]:
    parser = _Parser()
    feed_lines(file, parser.take)
    if not parser.records:
        raise TopologyError(f"{file.name}: no line starts with Switch, Ca or Rt, as in what ibnetdiscover prints")
    return parser.records


class _Parser:
    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self._record: Record | None = None
        # As ibsim numbers nodes that have no GUID, so that tables dumped from it fit the file.
        self._next_guids: dict[Kind, int] = {"host": 0x100000, "switch": 0x200000, "router": 0x300000}
        self._stated_guids: dict[Kind, tuple[int, int]] = {}  # Of the next node, and of its port 0.
        self._details: Details = {}
        self._options: dict[str, int] = {}

    def take(self, number: int, line: str) -> None:
        if number > _MOST_LINES:
            raise TopologyError(f"a topology has at most {_MOST_LINES:,} lines")
        if not line or _HEADING.match(line):
            return
        tidy = " ".join(line.split())
        if match := _CABLE.fullmatch(tidy):
            self._add_cable(number, *match.groups(""))
        elif match := _NODE.fullmatch(line):
            self._add_node(number, *match.groups(""))
        elif _COMMAND.match(tidy):
            raise TopologyError(f"ibsim's includes, modules, aliases and commands are not read: {quoted(tidy)}")
        elif match := _ASSIGNMENT.fullmatch(tidy):
            self._assign(match[1].lower(), match[2], int(match[3] or "0", 16))
        elif self.records or _MEANT_AS_RECORD.match(tidy):  # A prompt, a title or warnings may come first.
            like = '[1] "leaf0"[3]' if line.startswith("[") else 'Switch 36 "leaf0"'
            raise TopologyError(f"expected something like {like}, not {quoted(tidy)}")

    def _assign(self, key: str, text: str, port_guid: int) -> None:
        self._record = None
        if "guid" in key and (kind := _KINDS.get(key.partition("guid")[0])):
            self._stated_guids[kind] = _number(key, text, 64), port_guid
        elif key == "vendid":
            self._details["vendor_id"] = _number(key, text, 24)
        elif key == "devid":
            self._details["device_id"] = _number(key, text, 16)
        elif key == "sysimgguid":
            self._details["system_guid"] = _number(key, text, 64) or None
        elif key in _OPTIONS:
            self._options[_OPTIONS[key]] = _number(key, text, 5)
        else:
            raise TopologyError(f"there is no setting {quoted(key)}")

    def _add_node(self, number: int, word: str, ports: str, key: str, comment: str) -> None:
        kind, key = _KINDS[word.lower()], _key(key)
        if key in self.records:
            raise TopologyError(f"{quoted(key)} is already described, at line {self.records[key].line}")
        if not 1 <= int(ports) <= MOST_PORTS:
            raise TopologyError(f"a {kind} has 1 to {MOST_PORTS} ports, not {ports}")
        in_name = _GUID_NAME.fullmatch(key)
        guid, port_guid = self._stated_guids.pop(kind, (int(in_name[1], 16) if in_name else self._next_guids[kind], 0))
        self._next_guids[kind] = guid + (1 if kind == "switch" else int(ports) + 1)
        record = self._record = self.records[key] = Record(number, kind, key, int(ports), guid, self._details)
        self._details = {}
        description, rest = _split_description(comment)
        record.details["description"] = description
        if kind == "switch":
            _note_port(record, 0, port_guid, rest)

    def _add_cable(self, number: int, *parts: str) -> None:
        port, guid, peer, peer_port, peer_guid, options, comment = parts
        if self._record is None:
            raise TopologyError("a port must come under the Switch, Ca or Rt line of its node")
        if self._record.kind != "switch":
            _note_port(self._record, int(port), int(guid or "0", 16), comment.partition('"')[0])
        given = re.findall(r"([a-z]) ?= ?(\w+)", options.lower()) if options else ()
        masks = self._options | {key: _number(key, text, 5) for key, text in given}
        rate = _rate(comment.rpartition('"')[2], masks)
        plug = Plug(number, int(port), _key(peer), int(peer_port or 1), int(peer_guid or "0", 16), *rate)
        self._record.plugs.append(plug)


def _key(text: str) -> str:
    text = " ".join(text.split())
    return text[0].upper() + text[1:].lower() if _GUID_NAME.fullmatch(text) else text


def _number(key: str, text: str, bits: int) -> int:
    try:
        if (number := int(text, 0)) >> bits == 0:
            return number
    except ValueError:
        pass
    raise TopologyError(f"{key} must be a number of at most {bits} bits, with 0x if it is hex; not {quoted(text)}")


def _split_description(comment: str) -> tuple[str, str]:
    """ibnetdiscover does not escape quotes, so a description runs to the last one, whatever it seems to say."""
    if comment.startswith('"') and comment.count('"') > 1:
        description, _, rest = comment[1:].rpartition('"')
    else:
        end = match.start() if (match := _AFTER_BARE_TEXT.search(comment)) else len(comment)
        description, rest = comment[:end], comment[end:]
    return plain(description), rest


def _note_port(record: Record, port: int, guid: int, comment: str) -> None:
    if guid:
        record.port_guids[port] = guid
    if match := _ADDRESS.search(comment):
        lid, lmc = int(match[1]), int(match[2])
        if lmc > 7 or (lid > LAST_UNICAST_LID and lid != 0xFFFF):
            raise TopologyError(f"a LID is at most {LAST_UNICAST_LID} and an LMC at most 7, not {lid} and {lmc}")
        if lid not in (0, 0xFFFF):  # Either means that no manager has been there.
            record.lids[port] = lid
            record.details["lmc"] = max(lmc, record.details.get("lmc", 0))


def _rate(comment: str, masks: dict[str, int]) -> tuple[int | None, str | None]:
    if match := _RATE.search(comment):
        width, speed = int(match[1]), (match[2] or "").upper()
        speed = "" if speed == "UNDEFINED" else speed  # From diagnostics that are older than the link.
        if width not in _WIDTH_BITS or (speed and speed not in SPEEDS):
            raise TopologyError(f"{quoted(match[0])} is no width and speed, such as 4xNDR")
        return width, speed or None
    widths = [width for bit, width in enumerate(_WIDTH_BITS) if masks.get("w", 0) >> bit & 1]
    speeds = [name for key in "se" for bit, name in enumerate(_SPEED_BITS[key]) if masks.get(key, 0) >> bit & 1]
    return max(widths, default=None), speeds[-1] if speeds else None

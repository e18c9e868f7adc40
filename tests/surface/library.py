"""The library's public names, with their members and signatures."""

import ast
import dataclasses
import enum
from importlib import import_module

from ibwire.bridges.scapy import unbind_roce
from ibwire.topology.blueprint import Builder
from tests.surface.source import FUNCTIONS, Spelling, decorators, definition

unbind_roce()  # Other tests take scapy's own reading of RoCE as their reference.

MODULES = """
    ibwire ibwire.analysis ibwire.analysis.storage ibwire.bridges.carrier_target ibwire.bridges.carriers
    ibwire.bridges.cocotb ibwire.bridges.cocotb_target ibwire.bridges.linux ibwire.bridges.opensm ibwire.bridges.scapy
    ibwire.bridges.station ibwire.cluster ibwire.collectives ibwire.conformance ibwire.fabric ibwire.fuzz
    ibwire.fuzz.strategies ibwire.management ibwire.payloads ibwire.routing ibwire.scenario ibwire.spec ibwire.subnet
    ibwire.subnet.administration ibwire.subnet.ipoib ibwire.topology ibwire.transport ibwire.typing
""".split()  # noqa: SIM905
# Only ibwire makes these, so their constructors are private.
_RETURNED = """
    analysis.Comparison analysis.Connection analysis.Difference analysis.Direction analysis.End analysis.Message
    analysis.Report analysis.Rule analysis.Totals bridges.linux.Job bridges.opensm.OpenSM bridges.opensm.Process
    fabric.EmulatedNode fabric.FaultRule fabric.Port fabric.Stream fabric.Switch fabric.Tap fuzz.Case fuzz.Finding
    fuzz.Result scenario.Sweep spec.HeaderSpec subnet.Plan subnet.SubnetView subnet.administration.AdministrationClient
    subnet.administration.Pending subnet.ipoib.IPoIBInterface transport.Arrival transport.Connection
    transport.ConnectionRequest transport.Timer FrameInfo spec.Bits spec.Names spec.Octets DeadlockError StalledError
    Problem analysis.File analysis.Finding analysis.IcrcExplanation analysis.Lane
    analysis.FieldDifference analysis.Pauses
    analysis.Reaction analysis.Spread analysis.Verdict analysis.Violation analysis.storage.Command
    analysis.storage.Connection analysis.storage.Summary analysis.storage.Transfer collectives.Result
    conformance.Exploration conformance.Finding conformance.Mismatch conformance.Result fabric.Deadlock fabric.Dropped
    fabric.Event fabric.FlowStatus fabric.Frame fabric.LaneStatus fabric.Pause fabric.PortAddress fabric.PortTables
    fuzz.Coverage routing.Channel routing.Check routing.CreditLoop routing.ForwardingLoop routing.Hop routing.Trace
    spec.OpcodeSpec subnet.ManagerEvent subnet.administration.MulticastGroup subnet.administration.NodeEntry
    subnet.administration.Path subnet.ipoib.PingResult topology.Size transport.AsyncEvent transport.WorkCompletion
""".split()  # noqa: SIM905
_OPERATORS = ("bool", "bytes", "call", "contains", "enter", "getitem", "iter", "len", "setitem", "truediv")


def exported():
    modules = map(import_module, MODULES)
    return {f"{module.__name__}.{name}": getattr(module, name) for module in modules for name in sorted(module.__all__)}


def _attributes_set_by(function):
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                for one in getattr(target, "elts", [target]):
                    if isinstance(one, ast.Attribute) and ast.unparse(one.value) == "self":
                        yield one.attr, getattr(node, "annotation", None)


def _as_type_checkers_see(body):
    for item in body:
        yield from item.body if isinstance(item, ast.If) and ast.unparse(item.test) == "TYPE_CHECKING" else [item]


def _members(statement):
    """Each name that a class statement binds, with its function, its annotation or None."""
    found = {}
    for item in _as_type_checkers_see(statement.body):
        if isinstance(item, ast.AnnAssign):
            found[item.target.id] = item.annotation
        elif isinstance(item, ast.Assign) and isinstance(item.targets[0], ast.Name):
            found[item.targets[0].id] = None
        elif isinstance(item, FUNCTIONS) and "setter" not in decorators(item):
            found[item.name] = item.returns if decorators(item) & {"property", "cached_property"} else item
            found = dict(_attributes_set_by(item)) | found
    return found


def _fields_as_parameters(cls, statements):
    """The constructor of a dataclass or a named tuple."""
    names = getattr(cls, "_fields", ()) if issubclass(cls, tuple) else ()
    if dataclasses.is_dataclass(cls):
        fields = [field for field in dataclasses.fields(cls) if field.init and not field.name.startswith("_")]
        keywords = [field.name for field in fields if field.kw_only]
        names = [field.name for field in fields if not field.kw_only] + ["*"] * bool(keywords) + keywords
    defaults = {
        item.target.id: f"={spelling.default(item.value)}"
        for spelling, statement in statements
        for item in statement.body
        if isinstance(item, ast.AnnAssign) and item.value and not _is_field_without_default(item.value)
    }
    return f"({', '.join(name + defaults.get(name, '') for name in names)})" if names else ""


def _is_field_without_default(value):
    return (text := ast.unparse(value)).startswith("field(") and "default" not in text


class Library:
    """`lines` is the listing, and `mentioned` has each class of ours that it names."""

    def __init__(self):
        self.mentioned, self._paths = set(), {}
        names = exported()
        for path, value in names.items():
            self._paths.setdefault(id(value), path)
        self.lines = [line for path, value in names.items() for line in self._lines_of(path, value)]

    def _lines_of(self, path, value):
        home, node = definition(*path.rsplit(".", 1)) or (None, None)
        if node is None and getattr(value, "__module__", "").startswith("ibwire.wire."):
            home, node = definition(value.__module__, value.__name__)
        spelling = Spelling(home, self.mentioned)
        if path.startswith("ibwire.typing."):
            yield path + spelling.annotation(node.value, " = ")
        elif isinstance(node, ast.ClassDef):
            first = self._paths[id(value)]
            yield from self._class_lines(path, value) if first == path else [f"{path} is {first}"]
        elif isinstance(value, Builder):
            yield f"{path}{spelling.parameters(node)} -> Topology"
            yield f"{path}.size{spelling.parameters(node)} -> Size"
        else:
            yield path + (spelling.signature(node) if isinstance(node, FUNCTIONS) else "")

    def _class_lines(self, path, cls):
        public_bases = [base for base in cls.__mro__[1:] if id(base) in self._paths]
        inherited = {ancestor for base in public_bases for ancestor in base.__mro__}
        own = [definition(base.__module__, base.__name__) for base in reversed(cls.__mro__) if base not in inherited]
        statements = [(Spelling(home, self.mentioned), statement) for home, statement in filter(None, own)]
        members = {}
        for spelling, statement in statements:
            members |= {
                name: (spelling, node) for name, node in _members(statement).items() if node or name not in members
            }
        yield path
        if path.removeprefix("ibwire.") not in _RETURNED:
            spelling, node = members.get("__init__", (None, None))
            if parameters := spelling.parameters(node, True) if node else _fields_as_parameters(cls, statements):
                yield path + parameters
        yield from (f"{path} is a {self._paths[id(base)]}" for base in public_bases)
        if issubclass(cls, Exception):
            built_in = [base.__name__ for base in cls.__mro__ if base.__module__ == "builtins"]
            yield from (f"{path} is a {name}" for name in built_in if name.endswith("Error"))
        if issubclass(cls, enum.Enum):
            yield from (f"{path}.{name} = {member.value!r}" for name, member in cls.__members__.items())
            members = {name: member for name, member in members.items() if name not in cls.__members__}
        for name, (spelling, node) in sorted(members.items()):
            if not name.startswith("_") or (name.endswith("__") and name.strip("_") in _OPERATORS):
                text = spelling.signature(node, True) if isinstance(node, FUNCTIONS) else spelling.annotation(node)
                yield f"{path}.{name}{text}"

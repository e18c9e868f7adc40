"""Reads each scenario key's type, default and meaning from the schema's source.

The default is what the key's comment gives after "Default:", or else the schema's, or else the library's.
tests/scenario/test_defaults.py holds each of the first kind to what a run does.
"""

import ast
import inspect
import json
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple, get_args

from msgspec import NODEFAULT, Struct, structs

from ibwire import cluster
from ibwire.fabric import Link
from ibwire.scenario import congestion_schema, network_schema
from ibwire.scenario.keys import Table
from ibwire.scenario.schema import Scenario
from ibwire.scenario.topologies import BUILDERS
from ibwire.subnet import Policy, SubnetManager

_LIBRARY: dict[type, Callable[..., Any]] = {
    **BUILDERS,
    network_schema.LinkSettings: Link,
    network_schema.Switches: cluster.Cluster,
    network_schema.Subnet: Policy,
    network_schema.Manager: SubnetManager,
    congestion_schema.RoCE: cluster.RoCE,
    congestion_schema.DCQCN: cluster.DCQCN,
    congestion_schema.InfiniBandCC: cluster.InfiniBandCC,
    congestion_schema.Adaptive: cluster.AdaptiveRouting,
}
_DEFAULT = " Default: "
_WORDS = {
    "str": "text", "int": "integer", "float": "number", "bool": "boolean", "list": "list", "dict": "table",
    "Any": "table", "Measure": "quantity", "Size": "size", "Timer": "time or code", "Names": "names",
    "Members": "names or GUIDs", "Nodes": "names or table", "Cable": "cable",
}  # fmt: skip


class Key(NamedTuple):
    name: str
    type: str
    default: str
    meaning: str


class Section(NamedTuple):
    heading: str
    sentence: str
    keys: list[Key]


def _declared(table: type, name: str) -> tuple[ast.expr, str]:
    """A key's annotation and comment, from the class that declares it."""
    owner = next(base for base in table.__mro__ if name in inspect.get_annotations(base))
    lines = inspect.getsource(owner).splitlines()
    node = next(
        node
        for node in ast.walk(ast.parse("\n".join(lines)))
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) == name
    )
    above = list(takewhile(lambda line: line.lstrip().startswith("#"), reversed(lines[: node.lineno - 1])))
    comment = " ".join(line.partition("# ")[2] for line in [*reversed(above), lines[node.lineno - 1]]).strip()
    if not comment:
        raise ValueError(f"{owner.__name__}.{name} needs a comment that says what it means")
    return node.annotation, comment


def _type_words(node: ast.expr) -> list[str]:
    if isinstance(node, ast.BinOp):
        return list(dict.fromkeys(_type_words(node.left) + _type_words(node.right)))
    if isinstance(node, ast.Subscript):
        is_annotated = ast.unparse(node.value) == "Annotated"
        return _type_words(node.slice.elts[0] if is_annotated and isinstance(node.slice, ast.Tuple) else node.value)
    return [] if ast.unparse(node) == "None" else [_WORDS[ast.unparse(node)]]


def _key(table: type, field: structs.FieldInfo) -> Key:
    annotation, comment = _declared(table, field.name)
    meaning, _, default = comment.partition(_DEFAULT)
    value = None if field.default is NODEFAULT else field.default
    if value is None and table in _LIBRARY:
        argument = inspect.signature(inspect.unwrap(_LIBRARY[table])).parameters.get(field.name)
        value = None if argument is None or argument.default is argument.empty else argument.default
    default = default.removesuffix(".") or ("none" if value is None else f"`{json.dumps(value)}`")
    kind = " or ".join(_type_words(annotation))
    return Key(f"`{field.encode_name}`", kind, "required" if field.required else default, meaning.removesuffix("."))


def _tables(annotation: Any) -> list[type[Struct]]:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return [annotation]
    return [table for part in get_args(annotation) for table in _tables(part)]


def _keys(table: type[Struct]) -> list[Key]:
    return [_key(table, field) for field in structs.fields(table) if not _tables(field.type)]


def stated_defaults() -> dict[str, str]:
    """Those that comments give, by the declaring class and the key, as in "Switches.latency"."""
    found, waiting = {}, [Table]
    for table in waiting:
        waiting += [each for each in table.__subclasses__() if each.__module__.startswith("ibwire.")]
        for name in inspect.get_annotations(table):
            if default := _declared(table, name)[1].partition(_DEFAULT)[2]:
                found[f"{table.__name__}.{name}"] = default.removesuffix(".")
    return found


def _kinds(tables: list[type[Struct]]) -> Iterator[Section]:
    """Each key once, under the kinds that have it."""
    having: dict[Key, list[str]] = {}
    for table in tables:
        for key in _keys(table):
            having.setdefault(key, []).append(str(table.__struct_config__.tag))
    for kinds in sorted(dict.fromkeys(map(tuple, having.values())), key=len, reverse=True):
        title = "Every kind" if len(kinds) == len(tables) else ", ".join(kinds)
        yield Section(f"### {title}", "", [key for key in having if tuple(having[key]) == kinds])


def sections() -> Iterator[Section]:
    yield Section("## Top level", "", _keys(Scenario))
    listed: dict[Key, str] = {}
    # [link] comes first, so that its keys stand there and the tables that share them point to it.
    for field in sorted(structs.fields(Scenario), key=lambda field: field.name not in ("topology", "link", "traffic")):
        if not (tables := _tables(field.type)):
            continue
        annotation, sentence = _declared(Scenario, field.name)
        shape = re.match(r"list|dict|", ast.unparse(annotation))
        written = {"list": "[[{}]]", "dict": "[{}.NAME]", "": "[{}]"}[shape[0] if shape else ""].format(field.name)
        heading = f"## `{written}`"
        if len(tables) > 1:
            kinds = ", ".join(f'`"{table.__struct_config__.tag}"`' for table in tables)
            yield Section(heading, f"{sentence} `kind` is required, and is one of {kinds}.", [])
            yield from _kinds(tables)
            continue
        keys = _keys(tables[0])
        if all(key in listed for key in keys):
            names = ", ".join(key.name for key in keys)
            yield Section(heading, f"{sentence} It has these keys of `{listed[keys[0]]}`: {names}.", [])
        else:
            listed |= dict.fromkeys(keys, written)
            yield Section(heading, sentence, keys)

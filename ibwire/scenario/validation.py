"""Turns parsed TOML into a Scenario, or says which key is wrong."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ibwire._errors import SettingError
from ibwire._words import quoted, suggestion
from ibwire.scenario.keys import child
from ibwire.scenario.network_schema import AnyTopology
from ibwire.scenario.schema import VERSION, Scenario

Model = TypeVar("Model")

_MOST_DEPTH = 10
_IN_OTHER_SIMULATORS = {  # Keys of a link.
    "loss": 'give ber, or a [[fault]] with kind = "drop" and a probability',
    "fec": "FEC is not emulated, so give as ber the errors that are left after it",
    **dict.fromkeys(("delay", "latency"), "give length: a metre takes 5 ns"),
    **dict.fromkeys(("bandwidth", "rate"), "give speed and width"),
}
_OTHER_SPELLINGS = {
    "allgather": "all-gather",
    "allreduce": "all-reduce",
    "alltoall": "all-to-all",
    "reducescatter": "reduce-scatter",
    "dragonfly+": "dragonfly-plus",
    "fattree": "fat-tree",
    "rail-optimised": "rail-optimized",
    "switch": "single-switch",
}
_SWITCHES = {
    "roce": 'protocol = "roce"',
    "dcqcn": "congestion_control = true",
    "infiniband_cc": "congestion_control = true",
    "adaptive": "adaptive_routing = true",
}
_TYPE_NAMES = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def validate(document: dict[str, Any]) -> Scenario:
    _check_values(document, "")
    # Early, since a newer file may well have keys that this version does not know.
    version = document.get("version")
    if version is None:
        for key in document:
            if key.lower() == "version":
                raise SettingError(key, "keys are in lower case; write `version`")
        raise SettingError("version", f"it is missing; a scenario begins with `version = {VERSION}`")
    if type(version) is int and version > VERSION:
        raise SettingError("version", f"{quoted(version)} is newer than this ibwire reads ({VERSION}); upgrade ibwire")
    if str(version) not in (f"{VERSION}", f"{VERSION}.0"):
        raise SettingError("version", f"it must be {VERSION}, not {quoted(version)}")
    for table, switch in _SWITCHES.items():
        if isinstance(document.get(table), bool):
            raise SettingError(table, f"it is a table of settings; {switch} turns it on")
    _check_names(document, inspect.type_info(Scenario), "")
    return _convert(document, Scenario, "")


def _check_values(value: object, key: str, depth: int = 0) -> None:
    """Refuses what could not even be quoted in a message."""
    if depth > _MOST_DEPTH:
        raise SettingError(key, "it is too deeply nested")
    if isinstance(value, dict):
        for name, item in value.items():
            _check_values(item, child(key, name), depth + 1)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check_values(item, f"{key}[{index}]", depth + 1)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise SettingError(key, f"{quoted(value)} is too large")
    elif isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise SettingError(key, f"{quoted(value)} is not valid UTF-8")


def _check_names(value: Any, expected: inspect.Type, key: str) -> None:
    """msgspec refuses an unknown key or kind, but does not say which ones there are."""
    choices = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    tables = _tables_of(expected)
    if tables and isinstance(value, dict):
        table = _of_kind(value, tables, key) if tables[0].tag_field else tables[0]
        fields = {field.encode_name: field for field in table.fields}
        for name in value:
            if name in fields:
                _check_names(value[name], fields[name].type, child(key, name))
            elif name != table.tag_field:
                if kinds := [str(other.tag) for other in tables if _has_key(other, name)]:
                    raise SettingError(
                        child(key, name), f"kind {table.tag} has no such key; it is for {', '.join(kinds)}"
                    )
                hint = (
                    _where_else(name, fields, key) or _in_other_words(name, fields) or suggestion(name.lower(), fields)
                )
                hint = hint or f"; the keys here are {', '.join(fields) or 'only kind'}"
                raise SettingError(child(key, name), f"there is no such key{hint}")
        for name, field in fields.items():
            if field.required and name not in value:
                raise SettingError(child(key, name), "it is missing")
    elif isinstance(expected, inspect.ListType) and isinstance(value, dict):
        raise SettingError(key, f"it is a list, so write [[{key}]] in a file, or {key}.0.KEY to set a key")
    elif isinstance(expected, inspect.ListType) and isinstance(value, list):
        for index, item in enumerate(value):
            _check_names(item, expected.item_type, f"{key}[{index}]")
    elif isinstance(value, dict):
        for entry in (choice.value_type for choice in choices if isinstance(choice, inspect.DictType)):
            for name, item in value.items():
                _check_names(item, entry, child(key, name))
                # msgspec's own paths leave out a dict's keys.
                _convert(item, entry.cls if isinstance(entry, inspect.StructType) else int, child(key, name))


def _has_key(table: inspect.StructType, name: str) -> bool:
    return any(field.encode_name == name for field in table.fields)


def _in_other_words(name: str, fields: dict[str, inspect.Field]) -> str:
    is_link = "ber" in fields
    return f"; {_IN_OTHER_SIMULATORS[name]}" if is_link and name in _IN_OTHER_SIMULATORS else ""


def _where_else(name: str, fields: dict[str, inspect.Field], key: str) -> str:
    """For a key that belongs in a table below, as `ber` does in `link`."""
    places = []
    for outer, field in fields.items():
        is_list = isinstance(field.type, inspect.ListType)
        inner = field.type.item_type if isinstance(field.type, inspect.ListType) else field.type
        if any(_has_key(table, name) for table in _tables_of(inner)):
            places.append(child(key, outer) + ".0" * is_list + f".{name}")
    return f"; did you mean {' or '.join(places[:3])}?" if places else ""


def _tables_of(expected: inspect.Type) -> list[inspect.StructType]:
    choices = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    return [choice for choice in choices if isinstance(choice, inspect.StructType)]


def _spelled(kind: object) -> str:
    spelling = str(kind).strip().lower().replace("_", "-").replace(" ", "-")
    return _OTHER_SPELLINGS.get(spelling, spelling)


def keys_left_behind(old_kind: object, new_kind: object) -> set[str]:
    """Those that a topology of the old kind can have, and one of the new kind cannot."""
    tables = _tables_of(inspect.type_info(AnyTopology))
    keys = {table.tag: {field.encode_name for field in table.fields} for table in tables}
    return keys.get(_spelled(old_kind), set()) - keys.get(_spelled(new_kind), set())


def _of_kind(value: dict[str, Any], tables: list[inspect.StructType], key: str) -> inspect.StructType:
    """Also gives the table's `kind` its usual spelling."""
    kinds = {str(table.tag): table for table in tables}
    spelling = _spelled(value.get("kind"))
    if spelling not in kinds:
        cause = f"there is no kind {quoted(value['kind'])}" if "kind" in value else "it is missing"
        raise SettingError(f"{key}.kind", f"{cause}; this version of ibwire has {', '.join(kinds)}")
    value["kind"] = spelling
    return kinds[spelling]


def _convert(value: object, model: type[Model], key: str) -> Model:
    try:
        return msgspec.convert(value, model, strict=False)  # Not strict, so that a count can be 1e6.
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        cause = re.sub(r"`([\w |]+)`", lambda match: _in_words(match[1]), cause)
        raise SettingError(f"{key}{path[:-1]}".removeprefix("."), cause[0].lower() + cause[1:]) from None


def _in_words(types: str) -> str:
    return " or ".join(_TYPE_NAMES.get(name, name) for name in types.split(" | ") if name != "null")

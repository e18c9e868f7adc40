"""Changes single keys of a scenario before it is validated."""

import copy
import re
import tomllib
from typing import Any

from ibwire._errors import Error, SettingError
from ibwire._words import quoted
from ibwire.scenario.validation import keys_left_behind

_PART = r"""[\w:-]+|"[^"]+"|'[^']+'"""  # A port's name needs no quotes, though it does in a file.
_KEY = re.compile(rf"({_PART})(\.({_PART})|\[[0-9]+\])*", re.ASCII)
_INDEX = re.compile(r"[0-9]{1,9}")


def parse_assignment(text: str) -> tuple[str, object]:
    """KEY=VALUE, where the value is TOML or else bare text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise Error(f"--set takes KEY=VALUE, such as link.length=1km, not {quoted(text)}")
    return key, parse_value(value)


def parse_value(text: str) -> object:
    try:
        [parsed] = tomllib.loads(f"value = {text}").values()
    except (RecursionError, ValueError):
        return text
    return parsed


def key_parts(key: str) -> list[str]:
    if not isinstance(key, str) or not _KEY.fullmatch(key) or not key.isprintable():
        raise Error(f"{quoted(key)} is not a key, such as link.length or traffic.0.count")
    return [part[1:-1] if part[0] in "\"'" else part for part in re.findall(_PART, key, re.ASCII)]


def override(document: dict[str, Any], key: str, value: object) -> None:
    """Missing tables are made, and the index just past the end of a list adds an entry.

    A topology that changes its kind loses the keys that only the old kind has.
    """
    parts = key_parts(key)
    if parts == ["topology", "kind"] and isinstance(table := document.get("topology"), dict):
        for name in keys_left_behind(table.get("kind"), value):
            table.pop(name, None)
    holder: Any = document
    for depth, part in enumerate(parts):
        parent = ".".join(parts[:depth])
        place: str | int = part
        if isinstance(holder, list):
            if not _INDEX.fullmatch(part):
                raise SettingError(key, f"{parent} is a list, so it needs an index, as in {parent}.0.{part}")
            if (place := int(part)) > len(holder):
                raise SettingError(key, f"{parent} has no entry {place}: it has {len(holder)}, counted from 0")
            if place == len(holder):
                holder.append(None)
        elif isinstance(holder, dict):
            holder.setdefault(place, None)
        else:
            raise SettingError(key, f"{parent} is a single value, with no keys of its own")
        if depth == len(parts) - 1:
            holder[place] = copy.deepcopy(value)
        elif holder[place] is None:
            holder[place] = [] if _INDEX.fullmatch(parts[depth + 1]) else {}
        holder = holder[place]

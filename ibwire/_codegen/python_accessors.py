"""The packet's typed property for each header."""

from ibwire._codegen.placement import KINDS, NOTICE
from ibwire._codegen.python_terms import (
    EVERYDAY_HEADERS,
    LATE_MODULES,
    qualified,
)
from ibwire.spec import HEADERS, HeaderSpec


def _in_import_order(specs: list[HeaderSpec]) -> list[str]:
    return sorted((spec.class_name for spec in specs), key=lambda name: (not name.isupper(), name.lower()))


def _accessor(spec: HeaderSpec) -> str:
    is_late = spec.name in LATE_MODULES
    header_class = f'_module("{LATE_MODULES[spec.name]}").{spec.class_name}' if is_late else spec.class_name
    return f'''
    @property
    def {spec.name}(self) -> {qualified(spec)}:
        """The innermost {spec.class_name}. Raises MissingHeaderError if there is none."""
        at = self._shape.innermost[{KINDS[spec.name]}]
        if at < 0:
            raise self._missing({header_class})
        header{f": {qualified(spec)}" * is_late} = _new({header_class})
        header._stack = self
        header._at = at
        return header
'''


def accessors_module() -> str:
    names = "".join(f"    {name},\n" for name in _in_import_order(EVERYDAY_HEADERS))
    return f'''"""{NOTICE}"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ibwire.wire.generated.headers import (
{names})
from ibwire.wire.header import Header
from ibwire.wire.stack import Stack

if TYPE_CHECKING:
    from ibwire.wire.generated import management, payloads

_new = object.__new__


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"ibwire.wire.generated.{{name}}")


class HeaderAccessors(Stack):
    """One typed property for each kind of header."""

    __slots__ = ()

    def _missing(self, header_class: type[Header]) -> Exception:
        raise NotImplementedError
''' + "".join(map(_accessor, HEADERS.values()))

"""What users write: the commands' flags, the keys of scenarios, and the names of fields, rules and the like."""

import click
import msgspec.inspect

from ibwire.analysis import RULES
from ibwire.analysis.connections.model import KINDS
from ibwire.analysis.connections.spanning import SPANNING_RULES
from ibwire.cli.main import ibwire
from ibwire.conformance import CASES
from ibwire.query.listing import described_fields
from ibwire.routing import ENGINES
from ibwire.scenario import examples
from ibwire.scenario.schema import Scenario


def commands(command=ibwire, name="ibwire"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            yield from commands(command.get_command(context, inner), f"{name} {inner}")


def flags():
    for name, command in commands():
        arguments = [one for one in command.params if isinstance(one, click.Argument)]
        yield name
        for place, argument in enumerate(arguments, 1):
            yield f"{name} argument {place}{'...' * (argument.nargs < 0)}{' (required)' * argument.required}"
        for option in sorted(set(command.params) - set(arguments), key=lambda option: max(option.opts, key=len)):
            for flag in option.opts + option.secondary_opts:
                yield f"{name} {flag}{' VALUE' * option.nargs * (not option.is_flag)}{' (required)' * option.required}"
            flag = max(option.opts, key=len)
            yield from (f"{name} {flag} {choice}" for choice in getattr(option.type, "choices", ()))
            yield from [f"{name} {flag} can be repeated"] * option.multiple
            if type(option.default) in (int, float, str):
                yield f"{name} {flag} defaults to {option.default}"


def scenario_keys(kind=None, key=""):
    """One line for each type that a key takes, so that a further type is an addition."""
    match kind := kind or msgspec.inspect.type_info(Scenario):
        case msgspec.inspect.UnionType(types):
            for one in types:
                yield from scenario_keys(one, key)
        case msgspec.inspect.Metadata():
            yield from scenario_keys(kind.type, key)
        case msgspec.inspect.StructType():
            if kind.tag:
                yield (key := f"{key}(kind={kind.tag})")
            for field in kind.fields:
                inner = f"{key}.{field.encode_name}".removeprefix(".")
                yield from scenario_keys(field.type, inner)
                if field.required:
                    yield f"{inner} (required)"
                elif field.default not in (None, msgspec.NODEFAULT):
                    yield f"{inner} defaults to {field.default!r}"
        case msgspec.inspect.ListType():
            yield from scenario_keys(kind.item_type, f"{key}[]")
        case msgspec.inspect.DictType():
            yield from scenario_keys(kind.value_type, f"{key}.*")
        case msgspec.inspect.NoneType():
            pass
        case _:
            yield f"{key}: {type(kind).__name__.removesuffix('Type').lower()}"


def names():
    yield from (f"field {name}" for name, *_ in described_fields())
    yield from (f"rule {name}" for name in (*RULES, *SPANNING_RULES))
    yield from (f"finding {kind}" for kind in sorted(KINDS))
    yield from (f"example {name}" for name in examples())
    yield from (f"case {name}" for name in CASES)
    yield from (f"engine {name}" for name in ENGINES)

"""Turns ibwire.spec into the kernel's tables and the typed header classes. `make generate` runs it."""

from ibwire._codegen import c_tables, python_accessors, python_classes, python_tables


def generate() -> dict[str, str]:
    """Every generated file's text, by its path from the project's root."""
    return {
        "csrc/generated/spec.h": c_tables.spec_header(),
        "csrc/generated/tables.h": c_tables.tables_header(),
        "ibwire/wire/generated/accessors.py": python_accessors.accessors_module(),
        "ibwire/wire/generated/constants.py": python_tables.constants_module(),
        "ibwire/wire/generated/headers.py": python_classes.headers_module(),
        "ibwire/wire/generated/management.py": python_classes.management_module(),
        "ibwire/wire/generated/payloads.py": python_classes.payloads_module(),
    }

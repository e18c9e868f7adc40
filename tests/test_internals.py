"""The emulator's packages meet each other, and the rest, only through names without an underscore."""

import ast
from collections import defaultdict
from pathlib import Path

import ibwire

SEALED = {"cluster", "collectives", "conformance", "fabric", "routing", "scenario", "subnet", "topology", "transport"}
# These have an underscore only to keep clear of the names of fields, in headers, named tuples and enumerations.
OPEN = {"_FIELDS", "_NAME", "_SIZE", "_asdict", "_field_defaults", "_fields", "_replace", "_value_", "_getframe"}


def is_own(attribute):
    return ast.unparse(attribute.value) in ("self", "cls", "super()")


def members(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node):
            yield node.attr
        elif isinstance(node, ast.ClassDef):
            for item in node.body:
                if isinstance(item, ast.FunctionDef):
                    yield item.name
                elif isinstance(item, ast.Assign | ast.AnnAssign):
                    yield from map(ast.unparse, getattr(item, "targets", None) or [item.target])


def trespasses(sources):
    """It goes by names, so it misses one that both packages happen to have."""
    trees, owners = {path: ast.parse(text) for path, text in sources.items()}, defaultdict(set)
    for path, tree in trees.items():
        for name in members(tree):
            owners[name].add(path.parts[0])
    for path, tree in trees.items():
        package = path.parts[0]
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and node.attr[0] == "_" != node.attr[1:2] and node.attr not in OPEN:
                found = owners[node.attr]
                is_sealed = package in SEALED or (found & SEALED and "wire" not in found)
                if is_sealed and package not in found and not is_own(node):
                    yield f"{path}:{node.lineno}: {node.attr}"


def test_no_package_reaches_into_another():
    root = Path(ibwire.__file__).parent
    paths = [path for path in root.rglob("*.py") if "generated" not in path.parts]
    found = list(trespasses({path.relative_to(root): path.read_text(encoding="utf-8") for path in paths}))
    assert found == [], "add a function to the `internal.py` of the package that owns it"


def test_a_reach_is_noticed():
    sources = {Path("fabric/a.py"): "class A:\n def _run(self): other._run()", Path("cli/b.py"): "a._run()"}
    assert list(trespasses(sources)) == ["cli/b.py:1: _run"]

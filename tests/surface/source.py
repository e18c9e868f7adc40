"""Signatures as the source spells them. `inspect` words them differently in each version of Python."""

import ast
import copy
import inspect
from functools import cache
from importlib import import_module

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@cache
def _statements(module):
    """What binds each name of a module, under `if TYPE_CHECKING` too."""
    body, found = ast.parse(inspect.getsource(import_module(module))).body, {}
    guarded = [inner for node in body if isinstance(node, ast.If) for inner in node.body]
    for node in body + guarded:
        if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
            found[node.name] = node
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: (node.module, alias.name) for alias in node.names}
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            found[ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)] = node
    return found


def definition(module, name):
    """The module of ours that defines a name which `module` uses, and the statement. None if it is not ours."""
    found = _statements(module).get(name) if module.partition(".")[0] == "ibwire" else None
    return definition(*found) if isinstance(found, tuple) else found and (module, found)


def decorators(function):
    return {ast.unparse(decorator).rpartition(".")[2] for decorator in function.decorator_list}


class Spelling(ast.NodeTransformer):
    """Spells out private aliases and constants, whose names may change. Adds each class of ours to `mentioned`."""

    def __init__(self, module, mentioned):
        self._module, self._mentioned = module, mentioned

    def visit_Constant(self, node):
        return self.visit(ast.parse(node.value, mode="eval").body) if isinstance(node.value, str) else node

    def visit_Subscript(self, node):
        return node if ast.unparse(node.value) == "Literal" else self.generic_visit(node)

    def visit_Name(self, node):
        home, statement = found = definition(self._module, node.id) or (None, None)
        if isinstance(statement, ast.ClassDef):
            self._mentioned.add(getattr(import_module(home), statement.name))
            return ast.Name(statement.name)
        if statement is None or found == definition("ibwire.typing", node.id):
            return node
        if isinstance(statement.value, ast.Call):
            return ast.Name("T")  # A type variable.
        return Spelling(home, self._mentioned).visit(copy.deepcopy(statement.value))

    def annotation(self, node, before=": "):
        return before + ast.unparse(self.visit(copy.deepcopy(node))) if node else ""

    def default(self, node):
        if isinstance(node, ast.Name):
            value = getattr(import_module(self._module), node.id, ...)
            return repr(value) if type(value) in (int, float) or isinstance(value, str) else "..."
        return "..." if isinstance(node, ast.Call | ast.Lambda) else ast.unparse(node)

    def parameters(self, function, is_method=False):
        arguments = copy.deepcopy(function.args)
        if is_method and "staticmethod" not in decorators(function):
            del (arguments.posonlyargs or arguments.args)[0]
        for argument in ast.walk(arguments):
            if isinstance(argument, ast.arg) and argument.annotation:
                argument.annotation = self.visit(argument.annotation)
        for defaults in (arguments.defaults, arguments.kw_defaults):
            defaults[:] = [default and ast.Name(self.default(default)) for default in defaults]
        return f"({ast.unparse(arguments)})"

    def signature(self, function, is_method=False):
        return self.parameters(function, is_method) + self.annotation(function.returns, " -> ")

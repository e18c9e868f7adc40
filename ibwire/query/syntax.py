"""Parses a filter into a tree of tests. Nothing in a filter is ever evaluated as Python."""

import re
from typing import NamedTuple, NoReturn, TypeAlias

from ibwire._errors import FieldError, FilterError
from ibwire._kernel import lib
from ibwire._words import quoted
from ibwire.query import fields
from ibwire.wire.field import Field, parse_number

MAX_LENGTH = 100_000
MAX_DEPTH = 100

_ALL_BITS = (1 << 128) - 1
_LESS, _EQUAL, _GREATER = lib.IBW_LESS, lib.IBW_EQUAL, lib.IBW_GREATER
_ORDERS = {
    "==": _EQUAL, "!=": _LESS | _GREATER, "<": _LESS, "<=": _LESS | _EQUAL, ">": _GREATER, ">=": _GREATER | _EQUAL,
}  # fmt: skip
_SYNONYMS = {
    "&&": "and", "||": "or", "!": "not", "=": "==",
    "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
}  # fmt: skip
_CLOSING = {"{": "}", "[": "]", "(": ")"}
_TOKEN = re.compile(
    r"""\s*(?: (?P<symbol> && | \|\| | [=!<>]= | \.\. | [()\[\]{}<>!&,=] )
             | (?P<word> (?: [\w:/-] | \.(?!\.) )+ )
             | "(?P<double>[^"]*)" | '(?P<single>[^']*)'
             | (?P<stray> \S ) )""",
    re.VERBOSE | re.ASCII,
)


class InRange(NamedTuple):
    field: Field
    lowest: int
    highest: int
    mask: int = _ALL_BITS
    outside: bool = False
    is_bare: bool = False  # Written with no comparison, and asking whether any bit is set.


class Ordered(NamedTuple):
    field: Field
    other: Field
    orders: int
    mask: int


class Not(NamedTuple):
    operand: "Node"


class Junction(NamedTuple):
    operands: list["Node"]
    needs_all: bool


Node: TypeAlias = InRange | Ordered | Not | Junction


class _Token(NamedTuple):
    text: str
    role: str  # An operator's standard spelling, "word" or "end".
    column: int


def parse(expression: str) -> Node:
    if len(expression) > MAX_LENGTH:
        raise FilterError(f"a filter can have at most {MAX_LENGTH} characters, and this has {len(expression)}")
    return _Parser(expression).whole()


class _Parser:
    def __init__(self, expression: str) -> None:
        self._expression = expression
        self._tokens = [self._token(match) for match in _TOKEN.finditer(expression.rstrip())]
        self._tokens.append(_Token("", "end", len(expression) + 1))
        self._tokens.reverse()

    def _token(self, match: re.Match[str]) -> _Token:
        group = str(match.lastgroup)
        text = match[group]
        token = _Token(text, "word", match.start(group) + 1)
        if group == "stray":
            self._fail(token, f"{quoted(text)} has no meaning here")
        role = _SYNONYMS.get(text.lower(), text.lower())
        is_operator = group == "symbol" or (group == "word" and role in (*_ORDERS, "and", "or", "not", "in"))
        return token._replace(role=role) if is_operator else token

    def _fail(self, token: _Token, cause: str) -> NoReturn:
        raise FilterError(f"in the filter {quoted(self._expression)}, column {token.column}: {cause}") from None

    def _accept(self, role: str) -> bool:
        return self._tokens[-1].role == role and bool(self._tokens.pop())

    def _expect(self, role: str, wanted: str) -> _Token:
        token = self._tokens[-1]
        if token.role != role:
            self._fail(
                token, f"expected {wanted}, but found {'the end' if token.role == 'end' else quoted(token.text)}"
            )
        return self._tokens.pop()

    def whole(self) -> Node:
        node = self._junction("or", 0)
        self._expect("end", "`and`, `or` or the end")
        return node

    def _junction(self, joiner: str, depth: int) -> Node:
        operands: list[Node] = []
        while not operands or self._accept(joiner):
            operands.append(self._junction("and", depth) if joiner == "or" else self._negation(depth))
        return operands[0] if len(operands) == 1 else Junction(operands, joiner == "and")

    def _negation(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            self._fail(self._tokens[-1], f"nested more than {MAX_DEPTH} deep")
        if self._accept("not"):
            operand = self._negation(depth + 1)
            # `not icrc.ok` asks for bad CRCs, and must not match those that were not captured.
            if isinstance(operand, InRange) and operand.is_bare and operand.field.style == "flag":
                return operand._replace(outside=not operand.outside)
            return Not(operand)
        if self._accept("("):
            node = self._junction("or", depth + 1)
            self._expect(")", "`)`")
            # `(field & mask) == value`, as in C.
            is_compared = self._tokens[-1].role in (*_ORDERS, "in", "not")
            if is_compared and isinstance(node, InRange) and node.is_bare and not node.outside:
                return self._condition([node.field], node.mask)
            return node
        return self._test()

    def _test(self) -> Node:
        name = self._expect("word", "a field")
        if name.text.lower() in fields.HEADERS and self._tokens[-1].role not in (*_ORDERS, "in", "&"):
            return InRange(fields.HEADERS[name.text.lower()], 0, _ALL_BITS)
        try:
            subjects = fields.find_either(name.text)
        except FieldError as error:
            self._fail(name, str(error))
        mask = _ALL_BITS
        if self._accept("&"):
            token = self._expect("word", "a mask")
            number = parse_number(token.text)
            if number is None or not 0 <= number <= subjects[0].max:
                self._fail(token, f"{quoted(token.text)} is no mask for the {subjects[0].width} bits of {name.text}")
            mask = number
        return self._condition(subjects, mask)

    def _condition(self, subjects: list[Field], mask: int) -> Node:
        """What follows a field. With two subjects, either may match; for `!=` and `not in`, neither."""
        field, operator = subjects[0], self._tokens[-1].role
        excluded = operator in ("!=", "not")
        if operator in ("in", "not"):
            self._accept("not")
            self._expect("in", "`in`")
            ranges = self._set(field)
        elif operator in _ORDERS:
            self._tokens.pop()
            token = self._expect("word", f"a value for {field.name}")
            if token.text.lower().removeprefix("outer.") in fields.FIELDS:
                orders = _ORDERS[operator]
                return _joined([Ordered(one, self._field(token), orders, mask) for one in subjects], excluded)
            ranges = self._compared(field, operator, token)
        elif field.style == "flag" or mask != _ALL_BITS or field.name == "frame.problems":
            return _joined([InRange(one, 1, _ALL_BITS, mask, is_bare=True) for one in subjects], needs_all=False)
        else:
            ranges = [(0, _ALL_BITS)]
        tests: list[Node] = [InRange(one, low, high, mask, excluded) for one in subjects for low, high in ranges]
        return _joined(tests, excluded)

    def _field(self, token: _Token) -> Field:
        try:
            return fields.find(token.text)
        except FieldError as error:
            self._fail(token, str(error))

    def _compared(self, field: Field, operator: str, token: _Token) -> list[tuple[int, int]]:
        if operator in ("==", "!="):
            return self._ranges(field, token)
        value = self._single(field, token)
        if operator == "<":
            return [(0, value - 1) if value else (1, 0)]
        if operator == ">":
            return [(value + 1, _ALL_BITS) if value < _ALL_BITS else (1, 0)]
        return [(0, value) if operator == "<=" else (value, _ALL_BITS)]

    def _set(self, field: Field) -> list[tuple[int, int]]:
        closing = _CLOSING.get(self._tokens[-1].role)
        if closing is None:
            return self._member(field)
        self._tokens.pop()
        ranges: list[tuple[int, int]] = []
        while not ranges or not self._accept(closing):
            ranges += self._member(field, f" or `{closing}`" if ranges else "")
            self._accept(",")
        return ranges

    def _member(self, field: Field, alternative: str = "") -> list[tuple[int, int]]:
        token = self._expect("word", f"a value for {field.name}{alternative}")
        if not self._accept(".."):
            return self._ranges(field, token)
        lowest, highest = self._single(field, token), self._single(field, self._expect("word", "the range's end"))
        if lowest > highest:
            self._fail(token, "this range ends before it starts")
        return [(lowest, highest)]

    def _single(self, field: Field, token: _Token) -> int:
        try:
            return field.parse(token.text)
        except FieldError as error:
            self._fail(token, str(error))

    def _ranges(self, field: Field, token: _Token) -> list[tuple[int, int]]:
        if field.is_address and "/" in token.text:
            return [self._subnet(field, token)]
        try:
            return [(value, value) for value in field.meanings(token.text)]
        except FieldError as error:
            self._fail(token, str(error))

    def _subnet(self, field: Field, token: _Token) -> tuple[int, int]:
        address, _, prefix = token.text.partition("/")
        base = self._single(field, token._replace(text=address))
        width = field.width if ":" in address or field.style == "mac" else 32
        length = parse_number(prefix)
        if length is None or not 0 <= length <= width:
            self._fail(token, f"a prefix length is 0 to {width}, not {quoted(prefix)}")
        host_bits = (1 << width - length) - 1
        return base & ~host_bits, base | host_bits


def _joined(tests: list[Node], needs_all: bool) -> Node:
    return tests[0] if len(tests) == 1 else Junction(tests, needs_all)

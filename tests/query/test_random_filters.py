"""Random expressions, against a plain Python evaluation of the same tree."""

import operator

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.query.frames import FRAMES, chosen

COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
OR, AND, TIGHTEST = range(3)

names = st.sampled_from(["bth.psn", "bth.dest_qp", "bth.opcode", "aeth.msn", "lrh.slid", "ipv4.protocol"])
numbers = st.integers(0, 18)
comparisons = st.sampled_from(list(COMPARISONS))


def value(packet, name):
    header, field = name.split(".")
    return getattr(getattr(packet, header, None), field, None)


# An expression is its text, how tightly it binds, and the names of the frames that it matches.
def leaf(text, holds, *needed):
    rows = {frame: [value(packet, name) for name in needed] for frame, packet in FRAMES.items()}
    return text, TIGHTEST, {frame for frame, row in rows.items() if None not in row and holds(*row)}


def comparison(name, sign, number):
    return leaf(f"{name} {sign} {number}", lambda v: COMPARISONS[sign](v, number), name)


def masked(name, mask, sign, number):
    return leaf(f"{name} & {mask:#x} {sign} {number}", lambda v: COMPARISONS[sign](v & mask, number), name)


def two_fields(name, sign, other):
    return leaf(f"{name}{sign}{other}", COMPARISONS[sign], name, other)


def membership(name, excluded, one, low, span):
    text = f"{name} {'not ' * excluded}in {{{one}, {low}..{low + span}}}"
    return leaf(text, lambda v: (v == one or low <= v <= low + span) != excluded, name)


def presence(header):
    return header, TIGHTEST, {frame for frame, packet in FRAMES.items() if hasattr(packet, header)}


def operand(expression, binding):
    return expression[0] if expression[1] >= binding else f"({expression[0]})"


def negation(word, inner):
    return word + operand(inner, TIGHTEST), TIGHTEST, set(FRAMES) - inner[2]


def junction(word, parts):
    binding, combine = (AND, set.intersection) if word.strip() in ("and", "&&") else (OR, set.union)
    return word.join(operand(part, binding) for part in parts), binding, combine(*(part[2] for part in parts))


expressions = st.recursive(
    st.one_of(
        st.builds(comparison, names, comparisons, numbers),
        st.builds(masked, names, numbers, comparisons, numbers),
        st.builds(two_fields, names, comparisons, names),
        st.builds(membership, names, st.booleans(), numbers, numbers, numbers),
        st.builds(presence, st.sampled_from(["bth", "aeth", "gre", "ipv4", "lrh"])),
    ),
    lambda inner: st.one_of(
        st.builds(negation, st.sampled_from(["not ", "!"]), inner),
        st.builds(junction, st.sampled_from([" and ", " && ", " or ", "||"]), st.lists(inner, min_size=2, max_size=4)),
    ),
    max_leaves=12,
)


@settings(max_examples=3 * settings().max_examples)
@given(expressions)
def test_the_kernel_agrees_with_python(expression):
    text, _, matches = expression
    assert set(chosen(text).split()) == matches

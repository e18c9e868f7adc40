"""What filters and field names refuse, and how they say so."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibwire import FieldError, FilterError
from ibwire.query import fields
from ibwire.query.syntax import MAX_DEPTH, MAX_LENGTH
from tests.query.frames import FRAMES, chosen


@pytest.mark.parametrize(
    ("where", "column", "words"),
    [
        ("bth.pns == 1", 1, "did you mean bth.psn?"),
        ("bth and psn == 1", 9, "did you mean bth.psn?"),
        ("infiniband.bth.destqp == 1", 1, "did you mean bth.dest_qp?"),
        ("bth == 1", 1, "that is a header"),
        ("bth.opcode == send_olny", 15, "did you mean send_only?"),
        ("bth.opcode > send_only", 14, "could be any of"),
        ("bth.psn ==", 11, "expected a value for bth.psn, but found the end"),
        ("bth.psn == 0x1000000", 12, "bth.psn has 24 bits"),
        ("bth.psn == -1", 12, "does not fit"),
        ("bth.psn == 1.5", 12, "takes a whole number"),
        ("bth.psn == 1 2", 14, "expected `and`, `or` or the end"),
        ("(bth.psn == 1", 14, "expected `)`"),
        ("bth and", 8, "expected a field"),
        ("bth.psn in {}", 13, "expected a value"),
        ("bth.psn in {1, 2", 17, "or `}`"),
        ("bth.psn in 5..1", 12, "ends before it starts"),
        ("bth.psn & 0x1000000", 11, "no mask"),
        ("(bth.psn & 1 == 1) == 0", 20, "expected `and`"),
        ("ip.src == 10.0.0.256", 11, "takes an IP address"),
        ("ipv4.src == ::1", 13, "takes an IPv4 address"),
        ("ip.src == 10.0.0.0/33", 11, "0 to 32"),
        ("bth.psn + 1", 9, "'+' has no meaning"),
        ("bth.opcode == 'ack", 15, "has no meaning"),
        ("bth \x1b[2J", 5, r"'\x1b' has no meaning"),
    ],
)
def test_an_error_gives_the_column_and_the_cause(where, column, words):
    with pytest.raises(FilterError) as caught:
        chosen(where)
    assert f"column {column}: " in str(caught.value) and words in str(caught.value)


def test_nothing_is_evaluated_as_python(tmp_path):
    path = tmp_path / "evaluated"
    for where in (f"open('{path}', 'w')", f"bth.psn == open('{path}', 'w')", "bth.__class__", "True", "1 == 1"):
        with pytest.raises(FilterError):
            chosen(where)
    assert not path.exists()


def test_the_limit_on_depth():
    assert chosen("(" * MAX_DEPTH + "reth" + ")" * MAX_DEPTH) == chosen("not " * MAX_DEPTH + "reth") == "write"
    for where in ("(" * (MAX_DEPTH + 1) + "reth" + ")" * (MAX_DEPTH + 1), "(" * 20_000, "!" * 20_000):
        with pytest.raises(FilterError, match=f"nested more than {MAX_DEPTH} deep"):
            chosen(where)


def test_the_limit_on_length():
    longest = " or ".join(f"bth.psn == {psn}" for psn in range(6, 5000)).ljust(MAX_LENGTH)
    assert chosen(longest) == "mirrored"
    with pytest.raises(FilterError, match=f"at most {MAX_LENGTH} characters"):
        chosen(longest + " ")


WORDS = "bth bth.psn ip.addr icrc.ok outer.ipv4.src bth.opcode ack not and or in == != < & ( ) { } , .. 1 ::1/8 ''"
# Not st.text(), which spends ten seconds on a table of Unicode in every fresh checkout.
ANY_TEXT = st.lists((st.integers(0, 127) | st.integers(0, 0x10FFFF)).map(chr)).map("".join)


@given(ANY_TEXT | st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join))
def test_any_text_is_a_filter_or_a_printable_error(where):
    try:
        assert set(chosen(where).split()) <= set(FRAMES)
    except FilterError as error:
        assert str(error).isprintable()


def test_every_field_and_header_is_a_filter():
    for name in (*fields.FIELDS, *fields.HEADERS, *fields.EITHER):
        assert not set(chosen(name).split()) & set(chosen(f"not {name.upper()}").split())


@pytest.mark.parametrize(
    ("name", "words"),
    [("ip.addr", "ip.src or ip.dst"), ("outer.ipv4.scr", "outer.ipv4.src"), ("zzz", "ibwire fields"), ("", "at least")],
)
def test_names_that_are_no_field(name, words):
    with pytest.raises(FieldError, match=words):
        fields.find_all(name)

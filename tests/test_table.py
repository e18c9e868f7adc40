from ibwire._table import Table, listing


def test_text_is_set_to_the_left_and_numbers_to_the_right():
    table = Table(["host", "at", "n"], [["h0", "leaf0:1", "1,000"], ["server", "", "7"]], text_columns=2)
    assert list(table.lines()) == [
        "host    at           n",
        "----------------------",
        "h0      leaf0:1  1,000",
        "server               7",
    ]


def test_a_wide_character_takes_two_places():
    assert list(listing([("交換", "a"), ("sw", "b")])) == ["交換  a", "sw    b"]


def test_colour_changes_only_the_header():
    table = Table(["a", "b"], [["[red]", "1"]])
    assert list(table.lines(colour=True)) == ["\033[1ma      b\033[0m", *list(table.lines())[1:]]

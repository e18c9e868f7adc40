"""Small pieces of text that reports and arguments share."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def escaped(text: str, kept: str = "") -> str:
    """With an escape for each character that a terminal would act on, other than those `kept`."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in kept else ascii(each)[1:-1] for each in text)


def printable(text: str, longest: int = 200) -> str:
    """One short line, with nothing in it that a terminal would act on."""
    return escaped(text[:longest]) + "..." * (len(text) > longest)


def last_lines(text: str, count: int = 8) -> str:
    """The end of what a program printed, to follow a message. Each line begins with a line end."""
    lines = [line for line in text.expandtabs(1).splitlines() if line.strip()]
    return "".join(f"\n  {escaped(line)}" for line in lines[-count:])


def names_in(lists: Iterable[str] | str) -> list[str]:
    """The names in one text or several, where commas or spaces part them."""
    return (lists if isinstance(lists, str) else ",".join(lists)).replace(",", " ").split()


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message that offers the nearest known words, if any are near."""
    import difflib

    near = difflib.get_close_matches(word[:100], list(known), n=1)
    return f"; did you mean {near[0]}?" if near else ""


def quoted(text: object) -> str:
    """For error messages: short, and with no character that a terminal would act on."""
    if isinstance(text, int) and text.bit_length() > 256:
        return f"a number of {text.bit_length()} bits"
    try:
        shown = repr(text)
    except ValueError:  # It holds an integer with more digits than Python will print.
        return f"a {type(text).__name__} with a huge number in it"
    return shown if len(shown) <= 80 else f"{shown[:76]}...{shown[-1]}"

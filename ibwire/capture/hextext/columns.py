"""Telling the hex of a dump's line from the ASCII column beside it."""

import re

_GROUP = re.compile(r"(\s*)(?:0x)?((?:[0-9a-f]{2})+)(?=\s|$)", re.IGNORECASE)
_AS_ASCII = bytes(byte if 0x20 <= byte < 0x7F else ord(".") for byte in range(256))
_NOT_ASCII = re.compile(r"[^ -~]")
_WIDEST_LINE = 2048  # xxd stops at 256 bytes a line.


def _groups(text: str) -> list[re.Match[str]]:
    groups: list[re.Match[str]] = []
    while match := _GROUP.match(text, groups[-1].end() if groups else 0):
        groups.append(match)
    return groups


def _words(groups: list[re.Match[str]]) -> list[bytes]:
    return [bytes.fromhex(group[2]) for group in groups]


def _depicts(column: str, data: bytes) -> bool:
    """Spaces are left out: tools differ on them, and pasting loses them."""
    picture = data.translate(_AS_ASCII).decode()
    seen = _NOT_ASCII.sub(".", "".join(column.split()))
    pictures = (picture.replace(" ", ""), picture.replace(" ", "."))
    return seen in pictures or (seen[:1] + seen[-1:] in ("||", "><") and seen[1:-1] in pictures)


def before_ascii_column(text: str, expected: bool = False) -> list[bytes] | None:
    """The words, if what follows them is their picture in ASCII."""
    if len(text) > _WIDEST_LINE:
        return None
    groups = _groups(text)
    words = _words(groups)
    size = sum(map(len, words))
    for count in range(len(groups), 0, -1):
        column = text[groups[count - 1].end() :]
        if len(column.strip()) > size + size // 8 + 2:
            break
        # "33 33 33" is three bytes, unless a gap or the lines above say that the last is ASCII.
        more_words = groups[-1].end() == len(text) and all(len(word) <= len(words[0]) for word in words[count:])
        is_apart = not more_words or expected or column.startswith("   ")
        taken = words[:count]
        if column and is_apart and any(_depicts(column, b"".join(w[::step] for w in taken)) for step in (1, -1)):
            return taken
        size -= len(taken[-1])
    return None


def split_columns(text: str, had_column: bool) -> tuple[list[bytes], bool, str]:
    """The words, whether an ASCII column follows them, and any text that is neither."""
    if words := before_ascii_column(text, had_column):
        return words, True, ""
    # Someone may have edited a byte and left its picture, so the layout has to tell.
    groups = _groups(text)
    for count, group in enumerate(groups[1:], 1):
        if len(group[1]) > 1 and (len(group[2]) != len(groups[0][2]) or (had_column and len(group[1]) > 2)):
            del groups[count:]
            break
    words = _words(groups)
    rest = text[groups[-1].end() :] if groups else text
    data, column = b"".join(words), rest.strip()
    if not column or (rest[0].isspace() and column.startswith(("//", "# "))):
        return words, False, ""
    if rest.startswith(("  ", "\t")) and len(data) - data.count(b" ") <= len(column) <= len(data) + 3:
        is_damaged_hex = re.fullmatch(r"\w\w?( \w\w?){2,}", column)
        if not is_damaged_hex:
            return words, True, ""
    return words, False, column.split()[0]

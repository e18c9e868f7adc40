"""The hex in one line that has no offset."""

import re
from collections.abc import Iterator

from ibwire._words import quoted
from ibwire.capture.hextext.columns import before_ascii_column
from ibwire.capture.hextext.model import MAX_PACKET_BYTES, TOO_LONG, Row

_ONLY_DIGITS = re.compile(r"\s*((?:[0-9a-fA-F]{2})++)")
# A quick way past most other text: hex of under four bytes counts only if no word follows it.
_MAY_MATTER = re.compile(
    r"[0-9a-fxz][0-9a-fxz_\s,;:.-]{6}[0-9a-fxz]|['\\/#{}\]]|  |data="
    r"|\b(?:[0-9a-fxz]{1,7}|\d\w|\w\d)\W{0,4}$|^\s*+\w++\W*+$",
    re.I,
)
_TOKEN = r"(?:0x|\d{0,7}'s?h)?[0-9a-fxz][0-9a-fxz_]*+(?![\w]|'[bdo]|\.\d{1,3}\b)"
_RUN = re.compile(
    rf"(?<!\w)(?<!\d\.){_TOKEN}(?:(?:(?::{_TOKEN})++)|(?:(?:[-.]{_TOKEN})++)|(?:(?:\s*+[,;]\s*+|\s++){_TOKEN}))*+", re.I
)
_SEPARATOR = re.compile(r"[\s,;:.-]+")
_LITERAL = re.compile(r"(0x|(\d*)'s?h)?(.*)", re.I)
_DIGITS = re.compile(r"[0-9a-f]+", re.I)
_NEARLY_HEX = re.compile(r"(?<![\w'\\])(?P<marker>0x|\d*+'h)?+[0-9a-f_]*+(?P<stray>[g-wy])[0-9a-f_]*+(?![\w'])", re.I)
# One wrong character in the 0x or 64'h before the digits. The first kind is a typo only beside a sound word.
_NEARLY_0X = re.compile(r"(?<![\w'\\])(?![rt]x\d\b)(?:[^\W0]x|0[g-wyz])[0-9a-f][0-9a-f_]*+(?![\w':])", re.I)
_NEARLY_VERILOG = re.compile(
    r"(?<![\w'])(?:\d{0,3}[a-z]\d{0,3}'h|\d{1,3}[g-z]h|\d{1,4}'[^\Whbdos])[0-9a-f][0-9a-f_]*+(?![\w'])", re.I
)
_NEARLY_ESCAPE = re.compile(r"(?:\wx[0-9a-fA-F]{2}|\\\w{3})$")
_LONG_WORD = re.compile(r"\w{8,}")
_COMMENT = re.compile(r"/\* (?:(?!/\*).){1,16} \*/$|/\*.*?(?:\*/|$)|(?<!:)//.*|(?<=\S)\s+#(?!\d).*")
# Numbers that say something about the packet, and would otherwise pass for its first or last bytes.
_MEASURE = re.compile(
    r"\b(?:len|length|size)\s*+[=:]?\s*+\d+\b|\b\d++(?:\.\d++)? ?(?:[munpf]s|bytes?)\b|[#@] ?\d+\b|^\s*@[0-9a-f]+\b"
    r"|(?<![\w:])\d\d:\d\d:\d\d(?![\w:])(?:\.\d+)?",
    re.I,
)
_ESCAPE = re.compile(r"\\x[0-9a-fA-F]{2}")
_STRING = re.compile(r"""\s*+,?\s*+b?(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')""")
_STRING_PART = re.compile(r"\\x([0-9a-fA-F]{2})|\\([0-3][0-7]{2}|0)|\\([tnr\\'\"])|([ -\[\]-~])|(\\?.)")
_NUMBER = re.compile(r"\d*+'s?h[0-9a-f_]++|\b(?:0x)?[0-9a-f]*+(?<=[0-9a-f])\b|\d+", re.I)
_LETTERS = re.compile(r"[^\W\d_]+")
# A packet may be written one header a line, and these labels do not tell it from another.
_PART_OF_PACKET = re.compile(r"[lg]rh|bth|\w*eth|immdt|[iv]crc|ip(v)?|udp|payload|pad")


def label_of(prefix: str) -> str:
    label = " ".join(_LETTERS.findall(_NUMBER.sub(" ", prefix[:200]))).lower()
    return "" if _PART_OF_PACKET.fullmatch(label) else label


def row_of(line: int, words: list[bytes], prefix: str = "", suffix: str = "", fault: str = "") -> Row:
    data = b"".join(words)
    if len(data) > MAX_PACKET_BYTES:
        fault = TOO_LONG
    sizes = set(map(len, words))
    word = sizes.pop() if len(sizes) == 1 else 0
    flipped = data if word == 1 else b"".join(word[::-1] for word in words)
    label = label_of(prefix) if prefix else ""
    return Row(line, data, flipped, word, label, bool(label or _LETTERS.search(suffix)), fault=fault)


def parse(line: int, text: str) -> Iterator[Row]:
    """At most one row of hex, and the boundaries that braces make."""
    if match := _ONLY_DIGITS.fullmatch(text):
        yield row_of(line, [bytes.fromhex(match[1])])
        return
    if not _MAY_MATTER.search(text):
        return
    if text.lstrip().startswith("//") or (text.startswith("#") and not label_of(text.partition("\\x")[0])):
        return
    if _ESCAPE.search(_COMMENT.sub("", text)) or text.lstrip().startswith(("b'", 'b"')):
        yield _escaped(line, text)
        return
    if "  " in text and (run := _longest_run(text)) and (words := before_ascii_column(text[run.start() :])):
        yield row_of(line, words, text[: run.start()])
        return
    text = _MEASURE.sub("|", _COMMENT.sub(" ", text)).rstrip()
    if row := _hex(line, text):
        yield row
    if text.endswith(("};", "{")) or text.strip() in ("}", "},", "]", "],"):
        yield Row(line)


def _longest_run(text: str) -> re.Match[str] | None:
    return max(_RUN.finditer(text), key=lambda run: len(run[0]), default=None)


def _hex(line: int, text: str) -> Row | None:
    run = _longest_run(text)
    if typo := _mistyped_marker(text) or _mistyped(text):
        size = max(len(run[0]) // 3 if run else 1, len(typo[0]) // 2)
        # Only a real word after it makes the line a remark: more hex or an ASCII column does not.
        remark = " ".join(re.findall(r"\b[a-z]*[g-z][a-z]{2,}", text[typo.end() :][:200].partition("  ")[0]))
        if typo.re is _NEARLY_HEX:
            fault = _not_hex(typo["stray"], typo[0])
        else:
            fault = f"{quoted(typo[0])} has a mistyped prefix; hex starts with 0x, or a width and 'h"
        return row_of(line, [bytes(size or 1)], text[: typo.start()], remark, fault)._replace(has_typo=True)
    for word in _LONG_WORD.finditer(text):
        if len(word[0]) > (len(run[0]) if run else 0) and (stray := _stray_in(word[0])):
            digits = bytes(len(word[0]) // 2)
            row = row_of(line, [digits], text[: word.start()], text[word.end() :], _not_hex(stray, word[0]))
            return row._replace(has_typo=True)
    if not run:
        return None
    prefix, suffix = text[: run.start()], text[run.end() :]
    tokens = _SEPARATOR.split(run[0])
    if len(tokens) > 1 and _is_count(tokens):
        del tokens[0]
    try:
        words, fault = [_word(token) for token in tokens], ""
    except ValueError as error:
        words, fault = [bytes(max(len(token) // 2, 1)) for token in tokens], str(error)
    row = row_of(line, words, prefix, suffix, fault)
    # As in "4 packets captured".
    is_count = len(row.data) < 4 and _LETTERS.search(suffix) and not prefix.endswith("data=")
    return None if is_count else row


def _is_count(tokens: list[str]) -> bool:
    """Whether the first is a time or a packet's number, in front of one long word."""
    first, second = tokens[:2]
    is_decimal = first.isdecimal() and (first[0] != "0" or first == "0")
    return len(tokens) == 2 and is_decimal and len(second) >= 8 and len(second) > len(first)


def _stray_in(word: str) -> str:
    """The odd character out, in a word that is nearly all hex digits."""
    strays = _DIGITS.sub("", word.removeprefix("0x").replace("_", ""))
    return strays[0] if 0 < len(strays) <= len(word) // 8 else ""


def _not_hex(character: str, token: str) -> str:
    return f"{quoted(character)} in {quoted(token)} is no hex digit"


def _neighbours(word: re.Match[str]) -> tuple[str, str]:
    text, start, end = word.string, word.start(), word.end()
    before = _SEPARATOR.split(text[max(start - 80, 0) : start].rstrip(" \t,:-"))[-1]
    after = _SEPARATOR.split(text[end : end + 80].lstrip(" \t,:-"), 1)[0]
    return before.lstrip("[{("), after.rstrip("]})")


def _mistyped_marker(text: str) -> re.Match[str] | None:
    if "'" in text and (match := _NEARLY_VERILOG.search(text)):
        return match
    for match in _NEARLY_0X.finditer(text):
        others = _neighbours(match)
        if not any(others) or any(other.lower().startswith("0x") for other in others):
            return match
    return None


def _mistyped(text: str) -> re.Match[str] | None:
    """A word that is hex but for one letter. It would split the line's hex, and one part pass for a remark."""
    for match in _NEARLY_HEX.finditer(text):
        word = match[0]
        if match["marker"]:
            return match
        if len(word) % 2:
            continue
        before, after = others = _neighbours(match)
        widths = [len(other) if _DIGITS.fullmatch(other) else 0 for other in others]
        if widths == [len(word)] * 2:
            return match
        if word.isalpha() or (not before and text.startswith(": ", match.end())):  # A label.
            continue
        is_at_edge = all(width == len(word) or not other for width, other in zip(widths, others, strict=True))
        is_short_last_word = not after and 4 <= len(word) < widths[0] <= 16
        if is_at_edge or is_short_last_word or (len(word) >= 8 and max(widths) >= 4):
            return match
    return None


def _word(token: str) -> bytes:
    match = _LITERAL.match(token)
    assert match
    marker, bits, digits = match[1], match[2], match[3].replace("_", "")
    if not _DIGITS.fullmatch(digits):
        raise ValueError(f"{quoted(token)} has unknown (x) or floating (z) digits; give those bits a value")
    if bits:
        if int(bits) > 8 * MAX_PACKET_BYTES:
            raise ValueError(TOO_LONG)
        if not int(bits) or int(bits) % 8 or int(digits, 16) >> int(bits):
            raise ValueError(f"{quoted(token)} is not a whole number of bytes that fits its width")
        return int(digits, 16).to_bytes(int(bits) // 8)
    if marker and len(digits) == 1:
        digits = f"0{digits}"
    if len(digits) % 2:
        raise ValueError(f"{quoted(token)} has an odd number of hex digits")
    return bytes.fromhex(digits)


def _escaped(line: int, text: str) -> Row:
    first = _ESCAPE.search(text)
    start = first.start() if first else len(text)
    body = ""
    if opening := re.search(r"""b?["']""", text[:start]):
        at = opening.start()
        while string := _STRING.match(text, at):
            body, at = body + (string[1] or string[2] or ""), string.end()
    if opening and body:
        start = opening.start()
    else:
        body = "".join(text[start:].rstrip("\"'\\;, ").split())
    data, fault = bytearray(), ""
    if not opening and (typo := _NEARLY_ESCAPE.search(text, max(start - 4, 0), start)):
        start, fault = typo.start(), f"{quoted(typo[0])} is no escape for a byte"
    for digits, octal, named, plain, other in _STRING_PART.findall(body):
        if other or (plain and not opening):
            fault = fault or f"{quoted(other or plain)} is no escape for a byte"
        elif digits or octal:
            data.append(int(digits, 16) if digits else int(octal, 8))
        else:
            data.append(ord(plain or {"t": "\t", "n": "\n", "r": "\r"}.get(named, named)))
    return row_of(line, [bytes([byte]) for byte in data], text[:start], fault=fault)

"""Packets as AXI-Stream beats, in the text that `$readmemh` loads."""

from collections.abc import Iterator

from ibwire._errors import Error
from ibwire._words import quoted

VERSION = 1
# Verilog tools need take no vector wider than 65,536 bits, and a word is an eighth wider than the bus.
_WIDEST = 32768


class Bus:
    """The words for one width of tdata. A word is {tvalid, tlast, tkeep, tdata}."""

    def __init__(self, width: int) -> None:
        if not isinstance(width, int) or not 8 <= width <= _WIDEST or width % 8:
            raise Error(f"the width of tdata is in bits: a multiple of 8, from 8 to {_WIDEST}; not {quoted(width)}")
        self._width = width
        self._lanes = self._width // 8
        self._control_digits = (self._lanes + 2 + 3) // 4
        self._full = self._control(self._lanes, last=False)

    def _control(self, kept: int, *, last: bool) -> str:
        return f"{(0b10 | last) << self._lanes | (1 << kept) - 1:0{self._control_digits}x}_"

    def preamble(self) -> str:
        width, last = self._width, self._width + self._lanes
        return (
            f"// ibwire AXI-Stream vectors, version {VERSION}, width {width}\n"
            f"// One beat in each word of {last + 2} bits: {{tvalid, tlast, tkeep, tdata}}\n"
            f"//   [{last + 1}] tvalid, [{last}] tlast, [{last - 1}:{width}] tkeep, [{width - 1}:0] tdata\n"
            "// A packet's first byte is in tdata[7:0]. An empty packet is one beat with tkeep 0.\n"
            "// The end is the one word with tvalid 0. The comment after it gives the number of words.\n"
        )

    def words(self, data: bytes) -> Iterator[str]:
        """A line for each beat."""
        lanes = self._lanes
        last_at = max(len(data) - 1, 0) // lanes * lanes
        for at in range(0, last_at, lanes):
            yield f"{self._full}{data[at : at + lanes][::-1].hex()}\n"
        rest = data[last_at:]
        yield f"{self._control(len(rest), last=True)}{rest[::-1].hex().zfill(2 * lanes)}\n"

    def ending(self, cases: int, beats: int) -> str:
        word = f"{'0' * self._control_digits}_{'00' * self._lanes}"
        return f"// end\n{word}\n// cases: {cases}, words: {beats + 1}\n"

"""The time at the start of a line."""

import re
from datetime import datetime

_DAY_NS = 86400 * 10**9
_CLOCK = re.compile(
    r"[\s\[]*(?:(?P<date>\d{4}-\d\d-\d\d)[T ]|[A-Z][a-z]{2} +\d\d? )?(?P<clock>\d\d:[0-5]\d:[0-5]\d)"
    r"(?:[.,](?P<fraction>\d{1,12}))?(?P<zone>Z|[+-]\d\d:?\d\d)?(?=:?(?:[\s\],]|$))"
)
# tcpdump -tt, the kernel's log, and tshark's summary with the frame number first.
_SECONDS = re.compile(r"\s*(?:(?:<\d>)?\[\s*|\d{1,9} +)?(?P<seconds>\d{1,10})\.(?P<fraction>\d{6}|\d{9})(?=[\s\]:,]|$)")


class Clock:
    """Counts the midnights in a text that gives times of day only."""

    def __init__(self) -> None:
        self._last_ns = self._days_ns = 0

    def split(self, text: str) -> tuple[int | None, str]:
        """Nanoseconds since 1970, if the line starts with a time, and the rest of the line."""
        match = _CLOCK.match(text) or _SECONDS.match(text)
        if not match:
            return None, text
        time_ns = int((match["fraction"] or "")[:9].ljust(9, "0"))
        rest = text[match.end() :]
        if match.re is _SECONDS:
            time_ns += int(match["seconds"]) * 10**9
        else:
            zone = match["date"] and match["zone"]
            try:
                moment = datetime.fromisoformat(f"{match['date'] or '1970-01-01'}T{match['clock']}{zone or 'Z'}")
            except ValueError:
                return None, rest
            time_ns += int(moment.timestamp()) * 10**9
            if not match["date"]:
                if time_ns < self._last_ns - _DAY_NS // 2:
                    self._days_ns += _DAY_NS
                self._last_ns = time_ns
                time_ns += self._days_ns
        # The limit is that of pcap and ERF.
        return time_ns if 0 <= time_ns < 10**9 << 32 else None, rest

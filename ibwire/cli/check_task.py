"""What `ibwire check` does with one file."""

import io
from collections.abc import Callable
from contextlib import nullcontext
from typing import IO, NamedTuple

from ibwire._errors import CaptureError
from ibwire.analysis.capture_checking import CaptureChecker
from ibwire.analysis.check_report import JsonReport, TextReport
from ibwire.analysis.checking import NO_LIMIT
from ibwire.capture.reader import Reader
from ibwire.capture.source import Source
from ibwire.cli.exits import FOUND_SOMETHING, explain_os_error
from ibwire.cli.progress import progress_of
from ibwire.query.filter import Filter

ReportTo = Callable[[IO[bytes]], JsonReport | TextReport]


class Task(NamedTuple):
    where: str | None
    mtu: int | None
    ignored: list[str]
    limit: int
    link: str | None

    def check(
        self, file: Source, report: JsonReport | TextReport, statuses: list[int], output: str | None
    ) -> str | None:
        """Returns why the file could not be read to its end, if so. Without an `output`, no progress is shown."""
        checker = CaptureChecker(self.mtu, self.ignored, self.limit or NO_LIMIT, Filter(self.where))
        try:
            with Reader(file, self.link) as reader, progress_of(reader, output) if output else nullcontext():
                report.add(reader.input.name, checker.everything_in(reader), checker)
        except BrokenPipeError:
            raise
        except (CaptureError, OSError) as error:
            return explain_os_error(error) if isinstance(error, OSError) else str(error)
        finally:
            statuses.append(FOUND_SOMETHING if checker.has_found_something else 0)
        return None

    def apart(self, report_to: ReportTo, file: Source) -> tuple[bytes, list[int], str | None]:
        out, statuses = io.BytesIO(), list[int]()
        problem = self.check(file, report_to(out), statuses, output=None)
        return out.getvalue(), statuses, problem

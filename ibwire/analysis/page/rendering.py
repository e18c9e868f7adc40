"""From a capture to the page's text."""

import base64
import hashlib
import zlib
from pathlib import Path

from ibwire._units import Quantity
from ibwire.analysis.connections import text
from ibwire.analysis.connections.model import Report
from ibwire.analysis.connections.running import USUAL_RATE, report_on
from ibwire.capture.series import Series, Sources
from ibwire.query.filter import Filter
from ibwire.wire.decode import LinkName

_SCRIPTS = ("elements.js", "ladder.js", "plots.js", "tables.js", "main.js")


def _part(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _permit(source: str) -> str:
    """What a content security policy needs to allow this script or style, and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _file_starts(report: Report) -> list[str]:
    starts = ", ".join(f"{file.name} at frame {file.first_frame}" for file in report.files[1:])
    return [f"The later ones begin thus: {starts}."] if starts else []


def page_of(report: Report, series: Series, selection: Filter) -> str:
    """`series` is the report's capture, opened again."""
    import jinja2
    import msgspec

    from ibwire.analysis.page.contents import contents_of

    data, omissions = contents_of(report, series, selection)
    script, style = '"use strict";\n' + "\n".join(map(_part, _SCRIPTS)), _part("page.css")
    name, _, verdict = text.headline(report).rpartition(": ")
    kinds = {finding.kind for _, finding in report.all_findings()}
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string(_part("page.html")).render(
        name=name,
        verdict=verdict,
        mood="alarm" if kinds.difference(text.MILD) else "mild" if kinds else "well" if report.connections else "",
        error=report.error,
        remarks=[*text.remarks(report), *_file_starts(report), *omissions],
        plain=text.render(report),
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_permit(script)}; style-src {_permit(style)}; "
        "base-uri 'none'; form-action 'none'",
        data=base64.b64encode(zlib.compress(msgspec.json.encode(data))).decode(),
    )


def analyze_to_html(
    sources: Sources, *, where: str | None = None, rate: Quantity = USUAL_RATE, link: LinkName | None = None
) -> str:
    """What `analyze` finds, as one page that needs no network, with plots and a ladder diagram for each finding.

    The capture is read twice. A pipe or a file object is copied to a temporary file for that.
    """
    from ibwire.analysis.page.rereading import read_twice

    selection = Filter(where)
    with read_twice(sources, link) as (series, again):
        report = report_on(series, selection, rate)
        with again() as second:
            return page_of(report, second, selection)

"""ibwire conform"""

import json
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import click

from ibwire._errors import Error
from ibwire.cli.exits import FOUND_SOMETHING, explain_os_error
from ibwire.cli.options import captures_option, target_option
from ibwire.cli.outputs import refuse_to_replace, report_options, reporting


@click.command(short_help="Test an implementation of the transport.")
@click.argument("names", metavar="[CASE]...", nargs=-1)
@target_option
@click.option("--suite", "source", metavar="FILE.py", help="Run the cases of this file or module, not the suite.")
@captures_option
@click.option("--list", "lists", is_flag=True, help="Describe the cases, and run nothing.")
@report_options("text", "json")
def conform(
    names: tuple[str, ...],
    target_name: str | None,
    source: str | None,
    captures: Path | None,
    lists: bool,
    format: str,
    output: str,
) -> None:
    """Run scripted exchanges against an RC, UC and UD implementation.

    A CASE may have * in it, as in 'responder-*'; with none, all run. The exit status is 1 if one fails.
    """
    from ibwire.cli import conform_report as report
    from ibwire.cli.conform_target import cases_of, opened_target
    from ibwire.conformance.cases import chosen

    verdicts, entries = Counter({"pass": 0, "fail": 0, "skip": 0}), []
    with reporting(output) as show:
        refuse_to_replace(filter(None, (source, (target_name or "").rpartition(":")[0])))
        cases = chosen(cases_of(source), names)
        if lists:
            show(report.listed(cases, format))
            return
        if captures is not None:
            captures.mkdir(parents=True, exist_ok=True)
        # What the user's code prints goes to standard error.
        with redirect_stdout(sys.stderr), opened_target(target_name) as target:
            for case in cases:
                result = case.run(target)
                verdicts[result.verdict] += 1
                if captures is not None:
                    try:
                        result.script.save(captures / f"{case.name}.pcap")
                    except OSError as error:  # Or the target would get the blame.
                        raise Error(explain_os_error(error)) from None
                if format == "json":
                    entries.append(report.entry(result))
                else:
                    show(report.lines(result))
        if format == "json":
            whole = {"version": report.VERSION, "target": target_name, "cases": entries, "totals": verdicts}
            show(json.dumps(whole, indent=2))
        else:
            show("{pass} passed, {fail} failed, {skip} skipped".format_map(verdicts))
    sys.exit(FOUND_SOMETHING if verdicts["fail"] else 0)

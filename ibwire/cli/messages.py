"""ibwire messages"""

from contextlib import ExitStack

import click

from ibwire.cli.exits import disconnect_output
from ibwire.cli.options import link_option, warn, where_option
from ibwire.cli.outputs import product_options


@click.command(short_help="Reassemble SENDs, WRITEs and READs.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@where_option
@product_options("FOLDER", "Store each message, and an index, in this new or empty folder.", "text", "jsonl")
@link_option
def messages(files: tuple[str, ...], output: str | None, where: str | None, format: str, link: str | None) -> None:
    """List each SEND, WRITE and READ once, however often its packets were sent.

    Several files are read as one capture. A message that was not captured whole is marked INCOMPLETE, with the bytes
    that it lacks.
    """
    from ibwire.analysis.reassembling.folder import json_line, open_folder
    from ibwire.analysis.reassembling.running import messages_of
    from ibwire.capture.series import Series
    from ibwire.capture.target import open_output
    from ibwire.cli.progress import progress_of
    from ibwire.query.filter import Filter

    selection, number, incomplete = Filter(where, rdma_only=True), 0, 0
    with Series(files, link) as series, progress_of(series, "-"), open_output("-") as out, ExitStack() as folder:
        store = None if output is None else folder.enter_context(open_folder(output))
        for number, message in enumerate(messages_of(series, selection), 1):
            incomplete += not message.complete
            if store:
                store(number, message)
            try:
                out.write(json_line(number, message) if format == "jsonl" else f"{number:>6}  {message}\n".encode())
                if series.size is None:
                    out.flush()
            except BrokenPipeError:
                if not store:
                    raise
                disconnect_output()  # The folder is still wanted.
    if not number:
        warn(f"{series.name}: no SEND, WRITE or READ{' matches' if where else ''}")
    elif incomplete:
        warn(f"incomplete messages: {incomplete:,} of {number:,}")

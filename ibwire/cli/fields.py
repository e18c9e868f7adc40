"""ibwire fields"""

import click

from ibwire.cli.exits import show


@click.command(short_help="List the fields that --where, --fields, --set and --map take.")
@click.argument("word", default="")
def fields(word: str) -> None:
    """List the fields that --where, --fields, --set and --map take, or those with WORD in their name."""
    from ibwire._errors import FieldError
    from ibwire._table import listing
    from ibwire._words import quoted, suggestion
    from ibwire.query.fields import FIELDS
    from ibwire.query.listing import described_fields

    matching = described_fields(word)
    if not matching:
        raise FieldError(f"no field has {quoted(word)} in its name{suggestion(word.lower(), FIELDS)}")
    show("\n".join(listing([(name, f"{size:>8}", doc) for name, size, doc in matching])))

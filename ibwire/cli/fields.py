"""ibwire fields"""

import click


@click.command(short_help="List the fields that --where, --fields, --set and --map take.")
@click.argument("word", default="")
def fields(word: str) -> None:
    """List the fields that --where, --fields, --set and --map take, or those with WORD in their name."""
    from ibwire._errors import FieldError
    from ibwire.query.fields import EITHER, FIELDS, TEXTS
    from ibwire.wire.generated.headers import HEADER_CLASSES
    from ibwire.wire.notation import quoted, suggestion

    # A table has one row, unless an entry is asked for by its number.
    later = {field.name for header in HEADER_CLASSES for field in header._ENTRIES if not field.doc.endswith("[0])")}
    rows = [
        (name, f"{field.width} bit{'s' * (field.width > 1)}", field.doc.replace("[0])", "[0], and so on)"))
        for name, field in FIELDS.items()
        if name not in later or name == word.lower()
    ]
    rows += [(name, "text", f"{field.doc}, in --fields") for name, field in TEXTS.items()]
    rows += [(name, "", f"Either {' or '.join(pair)}, in --where and --map") for name, pair in EITHER.items()]
    matching = [row for row in rows if word.lower() in row[0]]
    if not matching:
        raise FieldError(f"no field has {quoted(word)} in its name{suggestion(word.lower(), FIELDS)}")
    width = max(len(name) for name, _, _ in matching)
    for name, size, doc in matching:
        click.echo(f"{name:<{width}}  {size:>8}  {doc}")

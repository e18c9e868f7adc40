"""ibwire rules"""

import click

from ibwire.cli.exits import show


@click.command(short_help="List the rules that check applies.")
@click.argument("word", default="")
def rules(word: str) -> None:
    """List the rules that check applies, with what a receiver should do, or those with WORD in their name."""
    from ibwire._errors import Error
    from ibwire._words import quoted, suggestion
    from ibwire.analysis.connections.spanning import SPANNING_RULES
    from ibwire.analysis.rules import RULES

    matching = [rule for rule in RULES.values() if word.lower() in rule.name]
    spanning = [rule for rule in SPANNING_RULES.values() if word.lower() in rule.name]
    if not matching and not spanning:
        raise Error(f"no rule has {quoted(word)} in its name{suggestion(word.lower(), [*RULES, *SPANNING_RULES])}")
    for rule in matching:
        show(f"{rule.name}{' (a note)' * rule.is_note}\n    {rule.sentence}")
        show(f"    Otherwise a receiver should {rule.reaction}.")
    for name, sentence, _ in spanning:
        show(f"{name}\n    {sentence}\n    It spans packets.")

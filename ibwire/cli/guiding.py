"""Says what to type when a subcommand has been left out, or an option is another program's."""

import os

import click

from ibwire.capture.claims import shown

# tshark's, tcpdump's and other usual options, and ours for the same.
_IN_PLACE_OF = {
    "-Y": "--where", "-R": "--where", "--filter": "--where", "--qp": "--where 'bth.dest_qp == N'",
    "-c": "--where 'frame.number <= N'", "-V": "--verbose", "-x": "--verbose", "-e": "--fields", "-T": "--format",
    "-w": "--output", "--json": "--format json", "--csv": "--format csv", "--html": "--format html",
}  # fmt: skip


def redirect(error: click.NoSuchOption) -> None:
    """Puts better advice in place of click's, which goes by spelling alone and takes --json for --jobs."""
    parameters = error.ctx.command.params if error.ctx else []
    words = {word for one in parameters for word in (*one.opts, *getattr(one.type, "choices", ()))}
    ours = _IN_PLACE_OF.get(error.option_name, "")
    if error.option_name == "-r" and any(isinstance(one, click.Argument) for one in parameters):
        advice = "Name the file with no option before it."
    elif ours and words.issuperset(ours.partition(" '")[0].split()):
        advice = f"Use {ours}."
    else:
        return
    error.message, error.possibilities = f"No such option '{error.option_name}'. {advice}", None  # type: ignore[misc]


class Guiding(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word not in self.commands and os.path.isfile(word.partition(":")[0]):
            if "run" in self.commands:
                usual = "run --call" if ".py" in word else "run --"
            else:
                usual = "emulate" if word.endswith(".toml") else "analyze"
            function = ":FUNCTION" * (usual == "run --call" and ":" not in word)
            ctx.fail(f"A command comes first, as in: {ctx.command_path} {usual} {shown(word)}{function}")
        return super().resolve_command(ctx, args)

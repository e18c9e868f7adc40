"""Prints the tables of docs/accuracy.md."""

from concurrent.futures import ProcessPoolExecutor

import click

from benchmarks.accuracy.scoring import marks_of
from benchmarks.accuracy.tables import tables


@click.command()
@click.option("--first", default=30_000, help="The first seed.")
@click.option("--runs", default=600, help="How many seeds.")
@click.option("--mistakes", is_flag=True, help="Lists each wrong answer too, with its seed.")
def main(first: int, runs: int, mistakes: bool) -> None:
    """Scores `analyze` on emulated runs with known faults."""
    with ProcessPoolExecutor() as pool:
        marks = [mark for part in pool.map(marks_of, ([s] for s in range(first, first + runs))) for mark in part]
    click.echo("\n".join(tables(marks)))
    for mark in (mark for mark in marks if mistakes and not mark.is_right):
        click.echo(f"{mark.question}, {mark.kind}, {mark.form}, seed {mark.seed}, tap {mark.tap}: {mark.note}")


if __name__ == "__main__":
    main()

"""Every example in the documentation is run, and must print what the page shows."""

import ast
import doctest
import re
import shlex
import subprocess
from pathlib import Path

import click
import pytest

from docs import generate, scenario_keys
from ibwire import scenario
from ibwire.cli.main import ibwire as whole_command
from ibwire.query.filter import Filter
from ibwire.scenario.keys import Table
from tests.support import ROOT, SAMPLES, program, run_ibwire

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks(page, *languages):
    return [(language, text) for language, text in FENCE.findall(page.read_text()) if language in languages]


def runs_opensm(page):
    return bool(re.search(r"^(\$ ibwire serve|>>> .*start_opensm)", page.read_text(), re.MULTILINE))


def each_page(*languages):
    pages = [page for page in PAGES if not languages or blocks(page, *languages)]
    pages = [pytest.param(p, marks=[pytest.mark.slow] * ("console" in languages and runs_opensm(p))) for p in pages]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(autouse=True)
def scratch_checkout(tmp_path, monkeypatch, sweep_cache):
    (tmp_path / "captures").symlink_to(SAMPLES)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def run_python(text, names, page):
    examples = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    result = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(examples, clear_globs=False)
    assert result.attempted and not result.failed
    names.update(examples.globs)


def run_commands(text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        name, *arguments = shlex.split(command)
        if name == "ibwire":
            result = run_ibwire(*arguments)
            printed = (result.stdout + result.stderr).decode()
        else:
            printed = subprocess.run([program(name), *arguments], capture_output=True, text=True, check=True).stdout
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), f"$ {command}\n{printed}"


@each_page("pycon", "console")
def test_examples(page):
    """In the page's order, so that one can use another's files. A block that starts with `# NAME` is such a file."""
    if runs_opensm(page):
        program("opensm")
    names = {}
    for language, text in blocks(page, "pycon", "console", "toml", "text"):
        if language == "pycon":
            run_python(text, names, page)
        elif language == "console":
            run_commands(text)
        elif named := re.match(r"# (\w+\.\w+)\n", text):
            Path(named[1]).write_text(text)


@each_page("toml")
def test_scenarios_and_their_parts_run(page):
    for _, text in blocks(page, "toml"):
        example = (ROOT / "ibwire/scenario/examples/one-nak.toml").read_text().partition("[[fault]]")[0]
        if text.startswith("fault"):
            text += example
        elif text.startswith("[sweep]"):
            text = example + text
        Path("page.toml").write_text(text if "version = " in text else f"version = 1\n{text}")
        assert scenario.run("page.toml", {"duration": "10us"})["time_ns"] <= 10_000, text


@each_page("python")
def test_sketches_import_what_exists(page):
    """They need a device or a simulator, so only their imports can run."""
    for _, text in blocks(page, "python"):
        for node in ast.parse(text).body:
            if isinstance(node, ast.ImportFrom):
                exec(ast.unparse(node), {})


@each_page()
def test_commands_that_are_only_mentioned_have_their_options(page):
    lines = [line for _, text in blocks(page, "sh") for line in text.splitlines()]
    for line in lines + re.findall(r"`(ibwire [^`\n]+)`", page.read_text()):
        if line.startswith("ibwire "):
            command, words = whole_command, re.split(r" -- | #", line)[0].split()[1:]
            while isinstance(command, click.Group) and words and not words[0].startswith("-"):
                command = command.get_command(click.Context(command), words.pop(0))
                assert command, line
            known = {"--help", *(name for option in command.params for name in option.opts + option.secondary_opts)}
            assert {word for word in words if re.match(r"--?[a-z]", word)} <= known, line


def test_filter_examples_parse():
    table = (ROOT / "docs/reference/filters.md").read_text().partition("| Filter |")[2]
    expressions = re.findall(r"^\| `([^`]+)` \|", table, re.MULTILINE)
    assert len(expressions) > 10
    for expression in expressions:
        assert Filter(expression.replace("\\|", "|")).c_filter.count


def links(page):
    for target in re.findall(r"\]\((?!http)([^)\s]+)\)", FENCE.sub("", page.read_text())):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page()
def test_links_lead_somewhere(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    known = {path: anchors(path) for path in {path for path, anchor in links(page) if anchor}}
    assert [f"{path.name}#{anchor}" for path, anchor in links(page) if anchor and anchor not in known[path]] == []


def test_every_page_is_listed():
    listed = {path for index in (ROOT / "README.md", ROOT / "docs/README.md") for path, _ in links(index)}
    assert [page.name for page in PAGES if page not in listed] == []


def test_the_generated_pages_are_current():
    stale = [path.name for path, text in generate.pages().items() if path.read_text() != text]
    assert stale == [], "run `make generate`"


def test_a_key_without_a_meaning_is_refused():
    with pytest.raises(ValueError, match="needs a comment"):
        scenario_keys._keys(Bare)


class Bare(Table):
    key: int = 0

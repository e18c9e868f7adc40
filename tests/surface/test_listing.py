"""All that is public stays as the committed listing has it. See docs/compatibility.md."""

import re

import pytest

import ibwire
from tests.support import ROOT
from tests.surface import inputs, library, listing, outputs


@pytest.mark.parametrize("part", listing.PARTS)
def test_the_listing_is_that_of_the_code(part):
    if message := listing.report(listing.committed(part), listing.present(part)):
        pytest.fail(f"tests/surface/listing/{part}.txt differs from the code.\n{message}", pytrace=False)


def test_each_class_in_a_public_signature_is_public():
    public = {value for value in library.exported().values() if isinstance(value, type)}
    assert listing.the_library().mentioned - public == set()


def test_exceptions_have_one_base_and_one_home():
    classes = [value for value in library.exported().values() if isinstance(value, type)]
    for error in (cls for cls in classes if issubclass(cls, Exception) and not issubclass(cls, AssertionError)):
        assert issubclass(error, ibwire.Error) and getattr(ibwire, error.__name__) is error


def test_every_format_with_keys_is_in_the_listing():
    listed = {(label, format) for label, formats, _ in outputs.RUNS for format in formats.split()}
    listed = {(label.partition(" --")[0], format) for label, format in listed}
    offered = {
        (name.removeprefix("ibwire "), format)
        for name, command in inputs.commands()
        for option in command.params
        if "--format" in option.opts
        for format in {"json", "jsonl", "csv"} & set(option.type.choices)
    }
    assert offered == listed | {("serve", "json")}  # It needs OpenSM, so its own tests hold it to the keys of emulate.


def test_every_json_document_has_a_version():
    every = outputs.RUNS + outputs.FILES
    labels = [f"{label} {format}" for label, formats, _ in every for format in formats.split() if "json" in format]
    lines = listing.committed("outputs")
    assert [label for label in labels if f"{label}: version" not in lines] == ["dissect jsonl"]  # Its keys are fields.


def test_the_manual_names_the_public_modules_and_imports_only_from_them():
    page = (ROOT / "docs" / "compatibility.md").read_text()
    assert [name for name in library.MODULES if f"`{name.removeprefix('ibwire.')}`" not in page] == []
    for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md"), *(ROOT / "examples").rglob("*.py")]:
        assert set(re.findall(r"from (ibwire[\w.]*) import", path.read_text())) <= set(library.MODULES), path


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        (["ibwire.f(a)"], ["ibwire.f(a)", "ibwire.g()"], False),
        (["ibwire.f(a, *, c=1) -> int"], ["ibwire.f(a, b=0, *, d=2, c=1) -> int"], False),
        (["ibwire.f(a)"], [], True),
        (["ibwire.f(a)"], ["ibwire.f(b)"], True),
        (["ibwire.f(a)"], ["ibwire.f(a, /)"], True),
        (["ibwire.f(a)"], ["ibwire.f(a, *, b)"], True),
        (["ibwire.f(a=1)"], ["ibwire.f(a=2)"], True),
        (["ibwire.f(a=1)"], ["ibwire.f(b=0, a=1)"], True),
        (["ibwire.f(*a)"], ["ibwire.f(b=0, *a)"], True),
        (["ibwire.f(**a)"], ["ibwire.f()"], True),
        (["ibwire.f() -> int"], ["ibwire.f() -> str"], True),
        (["ibwire x"], ["ibwire x", "ibwire x --y VALUE (required)"], True),
        (["ibwire x"], ["ibwire x", "ibwire z", "ibwire z argument 1 (required)"], False),
        (["a: int", "a (required)"], ["a: int"], False),
        (["t(kind=a)"], ["t(kind=a)", "t(kind=a).b: int", "t(kind=a).b (required)"], True),
        (["t(kind=a)"], ["t(kind=a)", "t(kind=c)", "t(kind=c).b (required)"], False),
        (["x csv: a (column 1)"], ["x csv: b (column 1)", "x csv: a (column 2)"], True),
    ],
)
def test_additions_are_told_from_breaks(old, new, is_break):
    assert listing.report(old, new).startswith("BREAKS" if is_break else "Additions only")
    assert listing.report(new, new) == ""

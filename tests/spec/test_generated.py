"""The committed generated files are what the spec generates."""

import pytest

from ibwire._codegen import generate
from tests.support import ROOT

GENERATED = generate()


@pytest.mark.parametrize("path", GENERATED)
def test_file_equals_a_fresh_generation(path):
    assert (ROOT / path).read_text(encoding="utf-8") == GENERATED[path], "run `make generate`"


def test_no_other_file_passes_for_generated():
    found = {str(path.relative_to(ROOT)) for top in ("csrc", "ibwire") for path in ROOT.glob(f"{top}/**/generated/*.*")}
    assert found - {"ibwire/wire/generated/__init__.py"} == set(GENERATED)

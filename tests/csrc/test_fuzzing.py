"""A short, seeded run of each libFuzzer target."""

import subprocess

import pytest

from tests.csrc.fuzzing import SANITIZE, TARGETS, build, fuzz
from tests.support import program

pytestmark = pytest.mark.sanitizers

RUNS = 20_000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    clang, folder = program("clang"), tmp_path_factory.mktemp("fuzz")
    probe = [clang, *SANITIZE, "-fsanitize=fuzzer", "-xc", "-", "-o", folder / "probe"]
    if subprocess.run(probe, input=b"int LLVMFuzzerTestOneInput() { return 0; }", capture_output=True).returncode:
        pytest.skip("clang has no libFuzzer")
    build(folder, clang)
    return folder


@pytest.mark.parametrize("target", TARGETS)
def test_libfuzzer_finds_nothing(folder, target):
    outcome = fuzz(folder, target, "-seed=1", f"-runs={RUNS}")
    if not outcome.passed:
        pytest.fail(outcome.log[-6000:], pytrace=False)
    assert outcome.executions >= RUNS
    assert outcome.edges > outcome.edges_of_seeds > 0

"""Builds and runs the libFuzzer targets. For a long run: python -m tests.csrc.fuzzing SECONDS [TARGET...]"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tests.csrc.seeds import SEEDS, seeds_of
from tests.support import ROOT

HERE = Path(__file__).parent
TARGETS = list(SEEDS)
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
FLAGS = [*SANITIZE, "-O1", "-gline-tables-only", "-std=gnu11", f"-I{ROOT / 'csrc'}"]
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
ASAN_OPTIONS = "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=1"
# Only the analyzer allocates. A leak is found only if the stack of its allocation was kept.
OWN_ASAN_OPTIONS = {"analyzer": "detect_leaks=1:malloc_context_size=4:quarantine_size_mb=16"}
LONGEST_INPUT = {"mutator": 8400, "analyzer": 1300}  # Past the longest original that it takes; 100 packets.
USUAL_LONGEST_INPUT = 4500


class Outcome(NamedTuple):
    passed: bool
    log: str

    def figure(self, pattern):
        """The last number in the log that matches."""
        return int([0, *re.findall(pattern, self.log)][-1])

    @property
    def executions(self):
        return self.figure(r"number_of_executed_units: (\d+)")

    @property
    def edges(self):
        return self.figure(r"cov: (\d+)")

    @property
    def edges_of_seeds(self):
        return self.figure(r"INITED cov: (\d+)")


def build(folder, clang="clang"):
    """Only the kernel guides the search: the harness's own branches are mostly chance."""
    kernel = [source for source in sorted(ROOT.glob("csrc/*/*.c")) if source.parent.name != "fabric"]
    harness = [HERE / "harness.c", *HERE.glob("exercise*.c")]

    def compile_(source):
        output = folder / f"{source.parent.name}-{source.stem}.o"
        extra = ["-fsanitize=fuzzer-no-link"] if source in kernel else WARNINGS
        subprocess.run([clang, *FLAGS, *extra, "-c", source, "-o", output], check=True)
        return output

    def link(target):
        entry = compile_(HERE / "targets" / f"{target}.c")
        subprocess.run([clang, *SANITIZE, "-fsanitize=fuzzer", entry, *shared, "-o", folder / target], check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        shared = list(pool.map(compile_, kernel + harness))
        list(pool.map(link, TARGETS))


def fuzz(folder, target, *options):
    """Adds to the corpus that is in `folder`, and leaves a failing input beside it."""
    corpus = folder / f"{target}-corpus"
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds_of(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = [f"-max_len={LONGEST_INPUT.get(target, USUAL_LONGEST_INPUT)}", "-timeout=60", "-reload=0"]
    result = subprocess.run(
        [folder / target, corpus, *limits, f"-artifact_prefix={folder / target}-", "-print_final_stats=1", *options],
        stderr=subprocess.PIPE,
        env=os.environ | {"ASAN_OPTIONS": OWN_ASAN_OPTIONS.get(target, ASAN_OPTIONS)},
    )
    return Outcome(result.returncode == 0, result.stderr.decode(errors="replace"))


def main():
    parser = argparse.ArgumentParser(description="Fuzzes the C kernel on one core. A second run carries on.")
    parser.add_argument("seconds", type=int, help="in all, shared among the targets")
    parser.add_argument("targets", nargs="*", default=TARGETS, help=f"of {', '.join(TARGETS)}")
    parser.add_argument("--folder", type=Path, default=ROOT / ".fuzz", help="for corpora, logs and findings")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    folder, seconds = arguments.folder.resolve(), max(1, arguments.seconds // len(arguments.targets))
    folder.mkdir(parents=True, exist_ok=True)
    build(folder)
    failed = False
    for target in arguments.targets:
        outcome = fuzz(folder, target, f"-max_total_time={seconds}")
        (folder / f"{target}.log").write_text(outcome.log)
        verdict = f"no finding in {seconds} s" if outcome.passed else f"FAILED, see {folder / target}.log"
        print(f"{target}: {outcome.executions:,} executions, {outcome.edges} edges, {verdict}", flush=True)
        failed |= not outcome.passed
    return failed


if __name__ == "__main__":
    sys.exit(int(main()))

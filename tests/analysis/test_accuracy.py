"""The analyzer on emulated runs with known faults. docs/accuracy.md has the method, and the figures for more runs."""

import itertools
from collections import Counter

import pytest

from benchmarks.accuracy.captures import FORMS, captures_of
from benchmarks.accuracy.plans import FAULTS, plan_for
from benchmarks.accuracy.runs import run_for
from benchmarks.accuracy.scoring import marks_for, marks_of
from benchmarks.accuracy.tables import tables

RUNS, MOST_PACKETS = 240, 100
INTACT = ("whole", "mirrored")


def is_short(seed):
    plan = plan_for(seed)
    packets = sum(size // plan.mtu + 2 for _, size in plan.messages) * (1 + plan.is_two_way)
    return packets * sum(map(len, plan.first_psns)) <= MOST_PACKETS


SEEDS = list(itertools.islice(filter(is_short, itertools.count()), RUNS))


@pytest.fixture(scope="module")
def marks():
    return [mark for index, seed in enumerate(SEEDS) for mark in marks_of([seed], taps=(index % 2,))]


def score(marks, question, forms=FORMS, kind=None):
    asked = [m for m in marks if m.question == question and m.form in forms and kind in (None, m.kind)]
    assert len(asked) >= 5
    return sum(mark.is_right for mark in asked) / len(asked)


def test_every_fault_is_tried():
    assert min(Counter(plan_for(seed).fault for seed in SEEDS)[fault] for fault in FAULTS) >= 3


@pytest.mark.parametrize("question", ["clean", "rules"])
def test_there_is_no_false_alarm(marks, question):
    assert [mark for mark in marks if mark.question == question and not mark.is_right] == []
    assert score(marks, question) == 1


@pytest.mark.parametrize(
    ("question", "intact", "spoiled"),
    [
        ("confident", 0.94, 0.92), ("recall", 0.94, 0.9), ("place", 0.97, 0.95), ("count", 0.97, 0.96),
        ("repeated_requests", 0.98, 0.96), ("naks", 0.99, 0.99), ("connections", 0.97, 0.95),
        ("sure pairing", 0.99, 0.97),
    ],
)  # fmt: skip
def test_most_answers_are_right(marks, question, intact, spoiled):
    assert score(marks, question, INTACT) >= intact
    assert score(marks, question, [form for form in FORMS if form not in INTACT]) >= spoiled


@pytest.mark.parametrize(
    ("kind", "precision", "recall"),
    [
        ("packet-lost", 0.92, 0.93), ("response-lost", 0.7, 0.7), ("ack-lost", 0.9, 0.7), ("timeout", 0.9, 0.88),
        ("retries-exhausted", 0.95, 0.9), ("bad-icrc", 0.99, 0.99), ("receiver-not-ready", 0.99, 0.99),
        ("remote-access-error", 0.99, 0.99), ("wrong-start-psn", 0.99, 0.95), ("reordered", 0.7, 0.6),
        ("duplicate", 0.7, 0.9), ("capture-gap", 0.94, 0.88),
    ],
)  # fmt: skip
def test_each_kind_is_found_and_seldom_wrongly(marks, kind, precision, recall):
    assert score(marks, "confident", kind=kind) >= precision
    assert score(marks, "recall", kind=kind) >= recall


def test_the_scoring_notices_a_finding_with_no_fault_behind_it():
    run = run_for(next(seed for seed in SEEDS if plan_for(seed).fault == "lost-middle" and plan_for(seed).is_reliable))
    run.blows.clear()
    wrong = {(m.question, m.kind) for m in marks_for(run, next(captures_of(run))) if not m.is_right}
    assert ("confident", "packet-lost") in wrong


def test_the_tables_have_a_row_for_each_kind_found(marks):
    assert sum(line.startswith("| `packet-lost` |") for line in tables(marks)) == 4

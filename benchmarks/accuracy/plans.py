"""What a run does. Everything follows from its seed."""

from dataclasses import dataclass
from random import Random

from ibwire.transport import WrOpcode

WRITE, SEND, READ = WrOpcode.RDMA_WRITE, WrOpcode.SEND, WrOpcode.RDMA_READ
ATOMICS = (WrOpcode.ATOMIC_FETCH_AND_ADD, WrOpcode.ATOMIC_CMP_AND_SWP)
PSNS = 1 << 24
US = 10**6  # In picoseconds.

# Runs take these in turn.
FAULTS = (
    "clean", "lost-first", "lost-middle", "lost-last", "lost-only", "clean", "lost-twice", "lost-ack", "lost-nak",
    "lost-response", "clean", "corrupt", "reorder", "duplicate", "not-ready", "clean", "access-error", "exhausted",
    "wrong-start", "random-loss",
)  # fmt: skip
_ON_UC_TOO = ("clean", "lost-first", "lost-middle", "lost-last", "lost-only", "corrupt", "reorder", "duplicate")
_PLAIN = [(WRITE,), (SEND,), (WRITE, SEND, WrOpcode.RDMA_WRITE_WITH_IMM)]
_ANSWERED = [(READ,), (READ,), ATOMICS, (WRITE, READ), (WRITE, SEND, READ, *ATOMICS)]
_SIZES = {"small": (0, 1), "medium": (1, 6), "large": (6, 24), "any": (0, 8), "long": (70, 150)}  # In MTUs.

Message = tuple[WrOpcode, int]


@dataclass(frozen=True)
class Plan:
    seed: int
    fault: str
    is_roce: bool
    is_reliable: bool
    uses_cm: bool
    mtu: int
    metres: int
    speed: str
    timeout: int
    retry_count: int
    depth: int
    pause_ps: int  # Between a completion and the next request.
    ack_delay_ps: int
    is_two_way: bool
    first_psns: tuple[tuple[int, ...], ...]  # For each queue pair of each generation. A second reuses the numbers.
    idle_ps: int  # Between generations.
    messages: tuple[Message, ...]


def _messages(random: Random, fault: str, is_reliable: bool, mtu: int) -> tuple[Message, ...]:
    mixes = _PLAIN + _ANSWERED * is_reliable
    sizes = list(_SIZES)
    if fault == "lost-response":
        mixes = _ANSWERED
    elif fault == "not-ready":
        mixes = [mix for mix in mixes if SEND in mix]
    elif fault == "access-error":
        mixes = [mix for mix in mixes if mix != (SEND,)]
    elif fault in ("lost-first", "lost-middle", "lost-last"):
        mixes, sizes = [mix for mix in mixes if WRITE in mix or SEND in mix], ["medium", "large", "any", "long"]
    elif fault == "lost-ack":
        mixes = [mix for mix in mixes if WRITE in mix or SEND in mix]
    elif fault == "lost-only":
        sizes = ["small", "any"]
    mix, (least, most) = random.choice(mixes), _SIZES[random.choice(sizes)]
    count = random.randint(2, max(2, min(30, 100 // most)))
    fixed = random.randint(least * mtu, most * mtu) if random.random() < 0.5 else None
    return tuple(
        (opcode, 8 if opcode in ATOMICS else fixed or random.randint(least * mtu, most * mtu))
        for opcode in random.choices(mix, k=count)
    )


def plan_for(seed: int) -> Plan:
    random, fault = Random(seed), FAULTS[seed % len(FAULTS)]
    is_reliable = fault not in _ON_UC_TOO or random.random() < 0.88
    mtu, metres = random.choice([256, 512, 1024, 1024, 2048, 4096, 4096]), random.choice([1, 3, 30, 300, 2000, 10000])
    pairs, generations = random.choice([1, 1, 1, 2, 4]), random.choice([1, 1, 1, 1, 2])
    start = random.choice(["zero", "random", "random", "wrap"])

    def first_psn() -> int:
        return {"zero": 0, "random": random.randrange(PSNS), "wrap": PSNS - random.randint(1, 20)}[start]

    return Plan(
        seed=seed,
        fault=fault,
        is_roce=random.random() < 0.35,
        is_reliable=is_reliable,
        uses_cm=fault == "wrong-start" or random.random() < 0.3,
        mtu=mtu,
        metres=metres,
        speed=random.choice(["QDR", "EDR", "NDR"]),
        timeout=random.choice([8, 10, 12, 14, 14, 18]),
        retry_count=random.choice([3, 6, 7, 7]),
        depth=random.choice([1, 2, 4, 16]),
        pause_ps=random.choice([0, 0, 0, 2 * US, 100 * US, 20_000 * US]),
        ack_delay_ps=random.choice([0, 0, 0, 2 * US]),
        is_two_way=random.random() < 0.25,
        first_psns=tuple(tuple(first_psn() for _ in range(pairs)) for _ in range(generations)),
        idle_ps=random.choice([5_000, 200_000, 3_000_000]) * US,
        messages=_messages(random, fault, is_reliable, mtu),
    )

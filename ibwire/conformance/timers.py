"""Timeouts that suit a target's speed."""


def timeout_ps(code: int) -> int:
    return 4_096_000 << code


def timeout_code(least_ps: int) -> int:
    """The shortest timeout that is at least this long."""
    return next((code for code in range(1, 31) if timeout_ps(code) >= least_ps), 31)

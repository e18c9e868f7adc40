"""Stateful fuzzing: random exchanges, with our own queue pair to say what should come of them."""

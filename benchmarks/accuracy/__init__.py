"""How often `analyze` is right, on emulated runs with known faults. docs/accuracy.md has the method."""

"""Testing other implementations of the transport."""

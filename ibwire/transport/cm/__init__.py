"""The connection manager, which makes and ends connections through QP1."""

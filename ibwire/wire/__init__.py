"""Packets: crafting, decoding and editing. Knows nothing of files. Import the names from `ibwire`."""

# Stacking two headers makes a Packet, so that class must exist however a header was imported.
import ibwire.wire.packet  # noqa: F401

__all__: list[str] = []

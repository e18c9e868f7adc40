"""Packets: crafting, decoding and editing. Knows nothing of files. Import the names from `ibwire`."""

__all__: list[str] = []

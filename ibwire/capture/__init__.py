"""Capture files, in and out. Import the public names from `ibwire`."""

__all__: list[str] = []

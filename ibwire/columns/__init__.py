"""Bulk work: captures to columns or rows of text, and back. Import the public names from `ibwire`."""

__all__: list[str] = []

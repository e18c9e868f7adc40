"""Field names, and the filter language over them. Import the public names from `ibwire`."""

__all__: list[str] = []

"""ibwire beside other tools. Each is optional, and the core imports none of them."""

__all__: list[str] = []

"""ibwire beside other tools. Each module needs the extra of its name, and the core imports none of them."""

__all__: list[str] = []

from tests.bridges.conftest import guest

__all__ = ["guest"]

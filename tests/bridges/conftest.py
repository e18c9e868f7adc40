import pytest

from ibwire.bridges.linux import Guest, GuestError
from ibwire.bridges.linux._image import require_packages


@pytest.fixture(scope="session")
def guest():
    try:
        require_packages()
    except GuestError as error:
        pytest.skip(str(error))
    with Guest() as booted:
        yield booted

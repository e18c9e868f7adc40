import pytest

from tests.scenario.samples import SAMPLE


@pytest.fixture
def sample(tmp_path):
    (tmp_path / "sample.toml").write_text(SAMPLE)
    return tmp_path / "sample.toml"

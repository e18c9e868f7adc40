import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

# A shell's background job ignores SIGINT, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def guest():
    """Linux, booted once for the whole run."""
    from ibwire.bridges.linux import Guest, GuestError
    from ibwire.bridges.linux._image import require_packages

    try:
        require_packages()
    except GuestError as error:
        pytest.skip(str(error))
    with Guest() as booted:
        yield booted


@pytest.fixture
def sweep_cache(tmp_path, monkeypatch):
    """Where the command keeps the record of a sweep that names none."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "ibwire" / "sweeps"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays on one worker, and so does the guest, so that no costly fixture is set up twice."""
    for item in items:
        has_linux = item.get_closest_marker("linux")
        if has_linux or item.get_closest_marker("sanitizers"):
            item.add_marker(pytest.mark.slow)
        item.add_marker(pytest.mark.xdist_group("linux" if has_linux else f"{item.path.parent.name}.{item.path.stem}"))
    # Slow files start first, or one worker would be left with them at the end.
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)


def _fail_skips_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"CI has everything that the tests need, so this must not skip: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))

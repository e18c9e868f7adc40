import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ibwire.bridges.linux import Guest, GuestError, _guest, _image, _port
from tests.support import program, run_ibwire


@pytest.mark.linux
def test_commands_give_their_output_and_status(guest):
    job = guest.run("printf '%s\\n' 'a\\nb  é'\necho \"$0\" >&2; exit 3")
    assert (job.status, job.output) == (3, "a\\nb  é\nsh\n")
    assert (guest.run("").status, guest.run("if").status, guest.run("absent").status) == (0, 2, 127)


@pytest.mark.linux
def test_jobs_that_end_together_keep_their_own_output(guest):
    jobs = [guest.start(f"seq {first} 20000") for first in (1, 2, 3)]
    for first, job in enumerate(jobs, 1):
        assert job.wait().output.split() == [str(number) for number in range(first, 20001)]


@pytest.mark.linux
@pytest.mark.parametrize("timeout", [0, 0.3])
def test_a_timeout_kills_the_command_and_its_children(guest, timeout):
    with pytest.raises(GuestError, match=f"did not end within {timeout} s"):
        guest.run("sleep 999 | sleep 999", timeout=timeout)
    assert guest.run("while pidof sleep; do :; done").status == 0


@pytest.mark.linux
def test_the_wire_is_its_only_network(guest):
    assert guest.run("ls /sys/class/net").output.split() == ["eth0", "lo"]


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The processes that get started. The image is one that QEMU cannot load."""
    program("qemu-system-x86_64")
    processes, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(popen(*a, **k)) or processes[-1])
    monkeypatch.setattr(_guest, "cached_image", lambda _: _image.Image(tmp_path / "absent", tmp_path / "absent"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return processes


def test_a_failed_boot_shows_why_and_leaves_nothing(started, tmp_path):
    with pytest.raises(GuestError, match=r"(?s)has stopped.*could not open kernel file"):
        Guest()
    assert started[0].returncode is not None and os.listdir(tmp_path) == []


def test_an_interrupted_boot_ends_qemu(started, monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(_port.SerialPort, "read", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Guest()
    assert started[0].returncode is not None and os.listdir(tmp_path) == []


def test_missing_packages_give_the_command_that_installs_them(tmp_path):
    for name in ("apt-get", "qemu-system-x86_64", "busybox", "rdma", "ibv_rc_pingpong", "gcc"):
        (tmp_path / name).symlink_to(program(name))
    result = run_ibwire("interop", env={"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert (result.returncode, result.stdout) == (2, b"")
    assert result.stderr.endswith(b"run `sudo apt-get install --no-install-recommends cpio rdmacm-utils`\n")


def test_a_cache_entry_is_filled_once_and_appears_whole(tmp_path):
    entry, fills = tmp_path / "cache" / "entry", []

    def fill(folder):
        fills.append(entry.exists())
        time.sleep(0.05)
        (folder / "file").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda _: (_image.cached(entry, fill) / "file").read_text(), range(4))
    assert (list(texts), fills) == (["whole"] * 4, [False])


def test_a_failed_or_killed_fill_leaves_nothing_behind(tmp_path):
    with pytest.raises(ZeroDivisionError):
        _image.cached(tmp_path / "entry", lambda folder: (folder / "half").write_text("x") / 0)
    assert os.listdir(tmp_path) == ["lock"]
    (tmp_path / "draft").mkdir()
    (tmp_path / "draft" / "half").touch()
    assert os.listdir(_image.cached(tmp_path / "entry", lambda _: None)) == []

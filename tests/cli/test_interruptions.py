"""Every command that writes a file or starts a process, on a disk that fills and under signals."""

import builtins
import io
import os
import re
import resource
import signal
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from ibwire._parallel.processes import Process
from ibwire.cli.main import main
from tests.bridges.opensm_support import require_tools
from tests.cli.running import invoke
from tests.support import ROOT, SAMPLES, has_ended, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc and O_TMPFILE")

INPUTS = {
    "mine.py": """
from ibwire.conformance import InProcessTarget

class Mute(InProcessTarget):
    def receive(self, *_):
        return None

def fragile(data):
    assert len(data) > 50

def stuck(data):
    while len(data) < 50:
        pass
""",
    "stuck.sh": "sleep 600 | sleep 600",
}
SWEEP = "emulate one-nak --seeds 2 --jobs 2"
ENDLESS = "emulate noisy-cable --set traffic.0.count=1000000000"
# The output is the last word, or is in the folder that the last word names.
WRITERS = [
    "dissect ../read.pcap -o out.csv.gz",
    "dissect ../read.pcap -o out.parquet",
    "rewrite ../read.pcap out.pcapng",
    "analyze ../read.pcap -o out.html",
    "analyze ../read.pcap -o out.json",
    "analyze --separately --jobs 2 ../read.pcap ../nvme.pcap.gz -o out",
    "check --jobs 2 ../read.pcap ../nvme.pcap.gz -o out",
    "diff ../read.pcap ../nvme.pcap.gz -o out",
    "messages ../read.pcap -o out",
    "commands ../nvme.pcap.gz -o out",
    "emulate --list -o out",
    "emulate one-nak --show -o out",
    "emulate one-nak -o out.json",
    "emulate one-nak -o results --pcap out.pcap",
    f"{SWEEP} -o out.csv",
    f"{SWEEP} --plot out.html",
    "topology pair -o out",
    "routes ring --switches 3 -o out",
    "fuzz export out",
    "fuzz export out.hex",
    "fuzz export out.pcapng",
    "fuzz run --call ../mine.py:fragile --cases 2000 --jobs 2 -o out",
    "fuzz stateful --target ../mine.py:Mute --shrink-time 0 -o out.py",
    "conform --target ibwire uc-lost-packet --captures out",
    "conform --target ibwire uc-lost-packet -o out",
    "serve one-nak true -o out.json",
    "serve one-nak true --log out",
    "serve one-nak true --pcap out.pcap",
    "interop rc server ipv4 --captures out",
]
# With how many processes each has once it is under way.
STARTERS = {
    f"{ENDLESS} --seeds 3 --jobs 2 -o out.csv": 2,
    "check --jobs 2 ../pipe1 ../pipe2": 2,
    "analyze --separately --jobs 2 ../pipe1 ../pipe2 -o out": 2,
    "fuzz run --call ../mine.py:stuck --timeout 600 --time 600 --jobs 2": 3,
    "fuzz run --timeout 600 -- sh ../stuck.sh": 3,
    "fuzz run --timeout 600 --persistent -- sh ../stuck.sh": 3,
    "serve one-nak --log out -- sleep 600": 2,
    "interop --captures .": 1,
    "conform --target soft-roce": 1,
}
SIGNALS = pytest.mark.parametrize(
    "number",
    [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow), signal.SIGKILL],
    ids=lambda n: n.name,
)


def each(lines):
    def marks(line):
        has_linux = line.startswith("interop") or "soft-roce" in line
        return [pytest.mark.linux] * has_linux + [pytest.mark.slow] * line.startswith("serve")

    return pytest.mark.parametrize("line", [pytest.param(line, marks=marks(line)) for line in lines])


@pytest.fixture(autouse=True)
def place(tmp_path, monkeypatch, request):
    """The command works in an empty folder, with its inputs above it."""
    for name, text in INPUTS.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "read.pcap").symlink_to(SAMPLES / "rc_read.pcap")
    (tmp_path / "nvme.pcap.gz").symlink_to(SAMPLES / "nvme.pcap.gz")
    for name in ("pipe1", "pipe2"):
        os.mkfifo(tmp_path / name)
    if request.node.get_closest_marker("linux"):
        request.getfixturevalue("guest")  # It skips, or fills the cache.
    else:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    if "[serve " in request.node.name:
        require_tools()
    for name in ("work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.chdir(tmp_path / "work")


def start(line, prepare=lambda: None):
    """In a forked process, which has little left to import."""

    def work():
        for descriptor, name in ((1, os.devnull), (2, "../said")):
            os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT), descriptor)
        sys.stdout, sys.stderr = open(1, "w"), open(2, "w", buffering=1)  # noqa: SIM115
        sys.argv = ["ibwire", *line.split()]
        sys.dont_write_bytecode = True  # A limit on file sizes would leave it truncated for every later run.
        prepare()
        try:
            main()
        except SystemExit as ending:
            os._exit(ending.code or 0)

    return Process.forked(work)


def ending_of(process):
    try:
        wait_until(lambda: process.has_exited)
    finally:
        status = process.end()
    lines = Path("../said").read_text().splitlines()
    return status, [line for line in lines if line != "ibwire: booting Linux in QEMU"]


def in_mid_write(mishap):
    """Has the mishap come when 20 bytes have gone into a file in or below the working folder."""

    class File(io.FileIO):
        def write(self, data):
            room = 20 - self.tell()
            return super().write(data[:room]) if room > 0 else mishap() or super().write(data)

    def opening(file, mode="r", *arguments, usual=open, **keywords):
        path = os.path.realpath(f"/proc/self/fd/{file}" if isinstance(file, int) else file)
        if mode in ("wb", "xb") and path.startswith(os.getcwd()):
            return io.BufferedWriter(File(file, mode), buffer_size=1)
        return usual(file, mode, *arguments, **keywords)

    return lambda: setattr(builtins, "open", opening)


def files_left():
    return [str(path) for path in Path().rglob("*") if path.is_file()]


def test_the_table_has_every_command_with_an_output():
    flags = (ROOT / "tests/surface/listing/flags.txt").read_text()
    options = re.findall(r"^ibwire ([a-z ]+) (-o|--captures|--pcap|--plot|--log) VALUE$", flags, re.MULTILINE)
    assert len(options) > 10
    for command, flag in options:
        assert any(line.startswith(command) and flag == line.split()[-2] for line in WRITERS), (command, flag)


def fill_disk():
    raise OSError(28, "No space left on device")


@each(WRITERS)
def test_a_disk_that_fills_leaves_nothing_and_the_output_is_named(line):
    status, [said] = ending_of(start(line, in_mid_write(fill_disk)))
    assert said.startswith(f"ibwire: {line.split()[-1]}") and said.endswith(": no space left on device")
    assert (status, files_left(), os.listdir("../temporary")) == (2, [], [])


@SIGNALS
@each(WRITERS)
def test_a_signal_in_mid_write_leaves_nothing(line, number):
    status, said = ending_of(start(line, in_mid_write(lambda: os.killpg(0, number))))
    left = files_left()
    if number == signal.SIGKILL:
        is_folder = line.startswith("messages") or line == "fuzz export out"
        assert (status, said) == (-number, [])
        assert all(name.startswith(".ibwire-") for name in left) if is_folder else not left
    elif line.startswith("fuzz run"):  # It finishes what it is saving, and reports.
        assert (status, said, sorted(Path(name).suffix for name in left)) == (1, [], [".json", ".pcapng"])
        assert invoke("fuzz", "replay", min(left), "--call", "../mine.py:fragile").exit_code == 1
    else:
        assert (status, said, left, os.listdir("../temporary")) == (128 + number, [], [], [])


def descendants(pid):
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from (child, *descendants(child))


@SIGNALS
@each(STARTERS)
def test_a_signal_leaves_no_process(line, number):
    process = start(line)
    try:
        started = wait_until(lambda: len(found := list(descendants(process.pid))) >= STARTERS[line] and found)
        if "stuck.sh" in line:  # It is tied to the command once that has stopped to wait.
            wait_until(lambda: ") S " in Path(f"/proc/{process.pid}/stat").read_text())
        process.send_signal(number)
        wait_until(lambda: process.has_exited)
        assert all(map(has_ended, started))
    finally:
        status, said = ending_of(process)
    assert (status, said, files_left()) == (-number if number == signal.SIGKILL else 128 + number, [], [])


@each(["messages ../read.pcap -o .", "fuzz export --cases 3 ."])
def test_a_folder_that_a_killed_run_was_filling_can_be_used_again(line):
    ending_of(start(line, in_mid_write(lambda: os.killpg(0, signal.SIGKILL))))
    assert os.listdir()
    assert invoke(*line.split()).exit_code == 0
    assert os.listdir() and not any(name.startswith(".") for name in os.listdir())


def test_a_folder_that_another_run_is_filling_is_refused():
    process = start("fuzz export --cases 1000000000 .", in_mid_write(signal.pause))
    try:
        wait_until(files_left)
        assert "new or empty" in invoke("fuzz", "export", ".").stderr and files_left()
    finally:
        process.end()


def test_a_disk_with_no_room_for_a_sweep_s_record_is_left_without_one():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))

    assert ending_of(start(f"{SWEEP} --record r", limit)) == (2, ["ibwire: r: file too large"])
    assert not os.listdir()


def outlives_its_killed_parent(start_children, count):
    """The children each make a file, named for their process, when they are ready."""
    parent = Process.forked(lambda: start_children() or signal.pause())
    try:
        children = wait_until(lambda: len(found := os.listdir()) == count and found)
        wait_until(lambda: ") S " in Path(f"/proc/{parent.pid}/stat").read_text())
        parent.send_signal(signal.SIGKILL)
        with suppress(AssertionError):
            return not all(map(has_ended, children))
        for pid in children:
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        return True
    finally:
        parent.end()


@pytest.mark.parametrize("how", [{}, {"in_haste": True}, {"in_foreground": True}], ids=str)
def test_a_program_that_closes_what_it_inherits_still_ends_with_us(how):
    """As ssh and most daemons do."""
    code = "import os, time; os.closerange(3, 4096); os.mkdir(str(os.getpid())); time.sleep(600)"
    assert not outlives_its_killed_parent(lambda: Process.of_command([sys.executable, "-c", code], **how) and None, 1)


def test_children_that_threads_start_at_once_do_not_keep_each_other_alive():
    def work():
        os.mkdir(str(os.getpid()))
        signal.pause()

    def start_both():
        together, fork = threading.Barrier(2), os.fork

        def meet():
            with suppress(threading.BrokenBarrierError):
                together.wait(0.2)

        def late_fork():
            meet()
            if pid := fork():
                meet()
            return pid

        os.fork = late_fork
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(Process.forked, [work, work]))

    assert not outlives_its_killed_parent(start_both, 2)

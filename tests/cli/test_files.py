"""What both commands do with inputs and outputs that are missing, cut, or one and the same."""

import os
import shutil

import pytest

from tests.capture import files
from tests.capture.samples import ROCE, read_bytes
from tests.cli.running import invoke, refusal, started

CAPTURE = files.pcap([ROCE] * 3)


@pytest.fixture(params=["dissect", "rewrite"])
def command(request, tmp_path, monkeypatch):
    """Makes a command line from an input and an output, in a folder that holds only "in"."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_bytes(CAPTURE)
    return lambda source, target: (request.param, source, *["-o"] * (request.param == "dissect"), target)


def test_unreadable_inputs_get_one_line(command, tmp_path):
    (tmp_path / "in").write_bytes(b"")
    assert refusal(*command("absent", "out")) == "ibwire: absent: no such file or directory"
    assert refusal(*command(".", "out")) == "ibwire: .: is a directory"
    assert refusal(*command("in", "out")) == "ibwire: in: it is empty, so it is no capture"
    assert refusal(*command("-", "out")) == "ibwire: standard input: it is empty, so it is no capture"
    assert "\x1b" not in refusal(*command("\x1b[2J\n", "out"))
    assert os.listdir() == ["in"]


def test_unwritable_outputs_get_one_line(command):
    assert refusal(*command("in", "absent/out")) == "ibwire: absent/out: no such file or directory"
    assert refusal(*command("in", "absent/")) == "ibwire: absent/: no such file or directory"
    assert refusal(*command("in", "")) == "ibwire: '': no such file or directory"
    assert refusal(*command("in", ".")) == "ibwire: .: is a directory"
    assert os.listdir() == ["in"]


def test_a_cut_capture_leaves_no_output_file(command):
    assert f"at byte {24 + 2 * (16 + len(ROCE))}" in refusal(*command("-", "out"), stdin=CAPTURE[:-1])
    assert os.listdir() == ["in"]


def test_a_cut_capture_gives_standard_output_its_whole_packets():
    listing = invoke("dissect", "-", stdin=CAPTURE[:-1])
    assert (listing.exit_code, len(listing.stdout.splitlines())) == (2, 2)
    for format in ("pcap", "pcapng"):
        copy = invoke("rewrite", "-", "-", "--format", format, stdin=CAPTURE[:-1])
        assert (copy.exit_code, [bytes(packet) for packet in read_bytes(copy.stdout_bytes)]) == (2, [ROCE] * 2)


@pytest.mark.parametrize("target", ["in", "./in", "symlink", "hard"])
def test_the_input_is_never_the_output(command, target, tmp_path):
    os.symlink("in", "symlink")
    os.link("in", "hard")
    assert "both the input and the output" in refusal(*command("in", target))
    assert (tmp_path / "in").read_bytes() == CAPTURE
    assert sorted(os.listdir()) == ["hard", "in", "symlink"]


@pytest.mark.parametrize(("source", "target", "stream"), [("-", "in", "stdin"), ("in", "-", "stdout")])
def test_nor_is_it_by_redirection(command, source, target, stream, tmp_path):
    with (
        open("in", "rb" if stream == "stdin" else "ab") as file,
        started(*command(source, target), **{stream: file}) as p,
    ):
        assert b"both the input and the output" in p.stderr.read()
        assert p.wait() == 2
    assert (tmp_path / "in").read_bytes() == CAPTURE


def test_a_named_pipe_is_written_and_not_replaced(command):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as pipe:
        assert invoke(*command("in", "pipe")).exit_code == 0
        assert pipe.read() == invoke(*command("in", "-")).stdout_bytes


def test_dev_stdout_is_standard_output_even_when_that_is_a_file(command, tmp_path):
    (tmp_path / "log").write_bytes(b"earlier")
    with open("log", "ab") as log, started(*command("in", "/dev/stdout"), stdout=log) as process:
        assert process.wait() == 0
    assert (tmp_path / "log").read_bytes() == b"earlier" + invoke(*command("in", "-")).stdout_bytes


def test_every_repeated_filter_must_match(command, tmp_path):
    filters = ["frame.number == 1 or frame.number == 2", "", "frame.number >= 2"]
    assert invoke(*command("in", "out"), *(f"--where={text}" for text in filters)).exit_code == 0
    assert invoke(*command("in", "expected"), "--where=frame.number == 2").exit_code == 0
    assert (tmp_path / "out").read_bytes() == (tmp_path / "expected").read_bytes()


@pytest.mark.parametrize("name", ["out.json", "out.json.gz"])
def test_an_output_is_not_written_in_a_format_that_belies_its_name(command, name):
    result = invoke(*command("in", name))
    assert (result.exit_code, os.listdir()) == (2, ["in"])


@pytest.mark.parametrize(
    ("format", "what"), [("zip", "zip"), ("tar", "tar"), ("gztar", "tar"), ("bztar", "bzip2"), ("xztar", "xz")]
)
def test_an_archive_is_named_as_one(command, format, what):
    archive = shutil.make_archive("packed", format, base_dir="in")
    cause = refusal(*command(archive, "out")).rpartition(": it is ")[2]
    assert what in cause
    assert "unpack it" in cause

"""Linux with Soft-RoCE, in QEMU."""

import base64
import itertools
import socket
import subprocess
import tempfile
import time
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ibwire._closing import Closing
from ibwire._errors import GuestError
from ibwire._parallel.processes import Process
from ibwire._words import last_lines, quoted
from ibwire.bridges.carriers import QemuSocket
from ibwire.bridges.linux._image import Image, cached_image
from ibwire.bridges.linux._port import SerialPort
from ibwire.transport import Address

PATIENCE = 120.0  # Seconds for what takes milliseconds, unless the machine is very busy.
_BOOT_PATIENCE = 600.0


class Job:
    """A shell command in the guest. `output` is its standard output and error, once it has ended."""

    def __init__(self, guest: "Guest", number: int, command: str) -> None:
        self._guest, self._number, self.command = guest, number, command
        self.output = ""
        self.status: int | None = None

    def done(self) -> bool:
        return self._ends_within(0)

    def _ends_within(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while self.status is None and self._guest._hear(deadline - time.monotonic()):
            pass
        return self.status is not None

    def wait(self, timeout: float = PATIENCE) -> Self:
        """Kills a command that outlasts the timeout, and raises GuestError."""
        if not self._ends_within(timeout):
            self.stop()
            raise GuestError(f"{quoted(self.command)} did not end within {timeout:g} s in the guest")
        return self

    def stop(self) -> None:
        """Kills the command and its children, unless it has ended."""
        deadline = time.monotonic() + PATIENCE
        while not self.done():
            if time.monotonic() > deadline:
                raise self._guest._failure("does not answer")
            self._guest._commands.write(f"{self._number} stop")  # Repeated, as the job may not have begun.
            self._ends_within(0.5)


class Guest(Closing):
    """A booted guest, whose only network is `carrier`. A context manager; `report` is told of slow steps."""

    mac = "02:00:00:00:00:01"
    ipv4, ipv6 = "192.0.2.1", "2001:db8::1"  # GID indexes 1 and 2.

    def __init__(self, *, report: Callable[[str], None] = lambda _: None) -> None:
        image = cached_image(report)
        self._jobs: dict[int, Job] = {}
        self._numbers = itertools.count(1)
        cleanup = ExitStack()
        self._close = weakref.finalize(self, cleanup.close)
        try:
            report("booting Linux in QEMU")
            self._launch(image, cleanup)
            greeting = self._commands.read(_BOOT_PATIENCE)
            if greeting is None:
                raise self._failure(f"did not boot within {_BOOT_PATIENCE:g} s")
        except BaseException:
            self.close()
            raise
        self.release = greeting

    def _launch(self, image: Image, cleanup: ExitStack) -> None:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="ibwire-")))
        self.carrier = cleanup.enter_context(QemuSocket(folder / "wire"))
        self._console = folder / "console"
        # With no_timer_check, a stall during boot is not taken for a broken timer.
        settings = "console=ttyS0 quiet panic=-1 mitigations=off no_timer_check nosoftlockup cryptomgr.notests"
        command = [
            *("qemu-system-x86_64", "-accel", "tcg", "-m", "256", "-smp", "1"),
            *("-nodefaults", "-no-user-config", "-display", "none", "-no-reboot", "-serial", "stdio"),
            *("-kernel", str(image.kernel), "-initrd", str(image.initramfs)),
            *("-append", f"{settings} ipv4={self.ipv4} ipv6={self.ipv6}"),
            *("-netdev", "stream,id=wire,server=off,addr.type=unix,addr.path=wire"),
            *("-device", "virtio-serial-pci", "-device", f"virtio-net-pci,netdev=wire,romfile=,mac={self.mac}"),
        ]
        with ExitStack() as handed_over:
            ports, descriptors = [], []
            for number in (1, 2):
                ours, theirs = socket.socketpair()
                ports.append(SerialPort(cleanup.enter_context(ours), self._failure, PATIENCE))
                descriptors.append(handed_over.enter_context(theirs).fileno())
                command += ["-chardev", f"socket,id=port{number},fd={descriptors[-1]}"]
                command += ["-device", f"virtserialport,chardev=port{number},nr={number}"]
            self._commands, self._spare_port = ports
            console = handed_over.enter_context(open(self._console, "wb"))
            qemu = Process.of_command(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=console, stderr=console, pass_fds=descriptors
            )
            cleanup.callback(qemu.end)

    def _failure(self, cause: str) -> GuestError:
        if not self._close.alive:
            return GuestError("the Linux guest is closed")
        before, panic, rest = self._console.read_text(errors="replace").partition("Kernel panic")
        shown = last_lines(before + panic + rest.partition("\n")[0], 12)
        return GuestError(f"the Linux guest {cause}" + (f". Its console ends:{shown}" if shown else ""))

    def _hear(self, timeout: float) -> bool:
        line = self._commands.read(timeout)
        if line is None:
            return False
        number, status, output = line.split(" ")
        job = self._jobs.pop(int(number))
        job.status, job.output = int(status), base64.b64decode(output).decode(errors="replace")
        return True

    def addresses(self, *, ipv6: bool = False) -> tuple[Address, Address]:
        """The guest's address, and a free one on its network."""
        ours, free = (self.ipv6, "2001:db8::2") if ipv6 else (self.ipv4, "192.0.2.2")
        return Address(ip=ours, mac=self.mac), Address(ip=free, mac="02:00:00:00:00:02")

    def _fresh_port(self) -> int:
        """A TCP or CM port that no earlier program has left half closed."""
        return 20000 + next(self._numbers) % 10000

    def start(self, command: str) -> Job:
        """Starts a shell command, and returns at once."""
        job = Job(self, next(self._numbers), command)
        self._jobs[job._number] = job
        escaped = command.replace("\\", "\\\\").replace("\n", "\\n")
        self._commands.write(f"{job._number} run {escaped}")
        return job

    def run(self, command: str, *, timeout: float = PATIENCE) -> Job:
        """Runs a shell command to its end. Nothing answers the guest's frames meanwhile."""
        return self.start(command).wait(timeout)

    def close(self) -> None:
        self._close()

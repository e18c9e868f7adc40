"""Ways to exchange Ethernet frames with something outside this process."""

import errno
import fcntl
import os
import select
import socket
import struct
import time
from abc import abstractmethod
from contextlib import ExitStack, suppress

from ibwire._closing import Closing
from ibwire._errors import CarrierError
from ibwire._words import quoted
from ibwire.capture.claims import shown
from ibwire.wire.header import Bytes

__all__ = ["Carrier", "CarrierError", "QemuSocket", "RawInterface", "TapDevice"]

_LONGEST_FRAME = 0x10000 + 4096  # QEMU's own buffer, which also holds anything that an interface can carry.
_ETHERNET_HEADER = 14
_PATIENCE = 60.0  # Seconds that a send waits for QEMU.


class Carrier(Closing):
    """Carries whole Ethernet frames, without their FCS. A context manager."""

    @abstractmethod
    def send(self, frame: Bytes) -> None: ...

    @abstractmethod
    def receive(self, timeout: float) -> bytes | None:
        """The next frame, or None if none comes within `timeout` seconds. With 0 it does not wait."""

    def close(self) -> None:
        pass


def _readable(descriptor: int, deadline: float) -> bool:
    watch = select.poll()
    watch.register(descriptor, select.POLLIN)
    return bool(watch.poll(min(max(0.0, deadline - time.monotonic()), 86400) * 1000))


def _failure(name: str, error: OSError) -> CarrierError:
    return CarrierError(f"{name}: {(error.strerror or str(error)).lower()}")


def _checked(name: str, frame: Bytes) -> bytes:
    data = bytes(frame)
    if not _ETHERNET_HEADER <= len(data) <= _LONGEST_FRAME:
        raise CarrierError(f"{name}: a frame has {_ETHERNET_HEADER} to {_LONGEST_FRAME} bytes, not {len(data)}")
    return data


class QemuSocket(Carrier):
    """The Unix socket of QEMU's `-netdev stream`.

    It makes the socket and waits there for a QEMU with `server=off`. With `listen=False` it connects to one with
    `server=on`.
    """

    def __init__(self, path: str | os.PathLike[str], *, listen: bool = True) -> None:
        if not os.fspath(path):
            raise CarrierError("the socket's path is empty")
        self._name = shown(os.fspath(path))
        self._unread = bytearray()
        self._stream: socket.socket | None = None
        with ExitStack() as cleanup:
            self._socket = cleanup.enter_context(socket.socket(socket.AF_UNIX))
            self._socket.settimeout(_PATIENCE)
            try:
                if listen:
                    self._socket.bind(os.fspath(path))
                    cleanup.callback(_remove, os.path.abspath(path))
                    self._socket.listen(1)
                else:
                    self._socket.connect(os.fspath(path))
                    self._stream = self._socket
            except OSError as error:
                raise _failure(self._name, error) from None
            self._cleanup = cleanup.pop_all()

    def _connected(self, deadline: float) -> socket.socket | None:
        if self._socket.fileno() < 0:
            raise CarrierError(f"{self._name} is closed")
        if self._stream is None and _readable(self._socket.fileno(), deadline):
            self._stream = self._cleanup.enter_context(self._socket.accept()[0])
            self._stream.settimeout(_PATIENCE)
        return self._stream

    def send(self, frame: Bytes) -> None:
        data = _checked(self._name, frame)
        stream = self._connected(time.monotonic() + _PATIENCE)
        if stream is None:
            raise CarrierError(f"{self._name}: nothing connected within {_PATIENCE:g} s")
        try:
            stream.sendall(len(data).to_bytes(4) + data)
        except OSError as error:
            raise _failure(self._name, error) from None

    def _buffered_frame(self) -> bytes | None:
        if len(self._unread) < 4:
            return None
        length = int.from_bytes(self._unread[:4])
        if length > _LONGEST_FRAME:
            raise CarrierError(f"{self._name}: a frame of {length} bytes was announced; is this a -netdev stream?")
        if len(self._unread) < 4 + length:
            return None
        frame = bytes(self._unread[4 : 4 + length])
        del self._unread[: 4 + length]
        return frame

    def receive(self, timeout: float) -> bytes | None:
        deadline = time.monotonic() + timeout
        stream = self._connected(deadline)
        while (frame := self._buffered_frame()) is None:
            if stream is None or not _readable(stream.fileno(), deadline):
                return None
            try:
                data = stream.recv(_LONGEST_FRAME)
            except OSError as error:
                raise _failure(self._name, error) from None
            if not data:
                raise CarrierError(f"{self._name}: the other end has closed the socket")
            self._unread += data
        return frame

    def close(self) -> None:
        self._cleanup.close()


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def _interface_index(name: str) -> int:
    try:
        return socket.if_nametoindex(name)
    except (OSError, ValueError):
        raise CarrierError(f"there is no network interface {quoted(name)}") from None


class TapDevice(Carrier):
    """A TAP device that exists already: `ip tuntap add NAME mode tap`. The machine's own stack is the other end."""

    _TUNSETIFF, _TAP_WITHOUT_PREFIX = 0x400454CA, 0x1002

    def __init__(self, name: str) -> None:
        _interface_index(name)  # For root, a misspelt name would make a new device.
        self._name = f"TAP device {quoted(name)}"
        try:
            self._file = open("/dev/net/tun", "r+b", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise _failure("/dev/net/tun", error) from None
        try:
            fcntl.ioctl(self._file, self._TUNSETIFF, struct.pack("16sH22x", name.encode(), self._TAP_WITHOUT_PREFIX))
        except OSError as error:
            self._file.close()
            if error.errno == errno.EINVAL:
                raise CarrierError(f"{quoted(name)} is not a TAP device with one queue") from None
            raise _failure(self._name, error) from None

    def send(self, frame: Bytes) -> None:
        try:
            self._file.write(_checked(self._name, frame))
        except OSError as error:
            if error.errno == errno.EIO:
                raise CarrierError(f"{self._name} is down") from None
            raise _failure(self._name, error) from None

    def receive(self, timeout: float) -> bytes | None:
        try:
            ready = _readable(self._file.fileno(), time.monotonic() + timeout)
            return self._file.read(_LONGEST_FRAME) if ready else None
        except OSError as error:
            raise _failure(self._name, error) from None

    def close(self) -> None:
        self._file.close()


class RawInterface(Carrier):
    """An Ethernet interface, which is promiscuous until this is closed. It needs CAP_NET_RAW."""

    _EVERY_PROTOCOL, _SOL_PACKET, _ADD_MEMBERSHIP, _PROMISCUOUS, _AUXDATA = 3, 263, 1, 1, 8
    _AUXILIARY = struct.Struct("I12xHH")  # Of tpacket_auxdata: the status, then a VLAN tag and its EtherType.
    _HAD_TAG = 0x10

    def __init__(self, name: str) -> None:
        membership = struct.pack("iH10x", _interface_index(name), self._PROMISCUOUS)
        self._name = f"interface {quoted(name)}"
        with ExitStack() as cleanup:
            try:
                # With protocol 0 it hears nothing until it is bound, so no other interface's frame gets in.
                self._socket = cleanup.enter_context(socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0))
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 24)
                self._socket.setsockopt(self._SOL_PACKET, self._AUXDATA, 1)
                self._socket.setsockopt(self._SOL_PACKET, self._ADD_MEMBERSHIP, membership)
                self._socket.bind((name, self._EVERY_PROTOCOL))
            except PermissionError:
                raise CarrierError(f"{self._name}: raw frames need root or CAP_NET_RAW") from None
            except OSError as error:
                raise _failure(self._name, error) from None
            cleanup.pop_all()

    def send(self, frame: Bytes) -> None:
        data = _checked(self._name, frame)
        try:
            self._socket.send(data)
        except OSError as error:
            if error.errno == errno.EMSGSIZE:
                raise CarrierError(f"{self._name}: a frame of {len(data)} bytes is too long for its MTU") from None
            if error.errno != errno.ENOBUFS:  # A full queue loses the frame, as it would on any wire.
                raise _failure(self._name, error) from None

    def receive(self, timeout: float) -> bytes | None:
        deadline = time.monotonic() + timeout
        while _readable(self._socket.fileno(), deadline):
            try:
                frame, notes, _, origin = self._socket.recvmsg(_LONGEST_FRAME, socket.CMSG_SPACE(self._AUXILIARY.size))
            except OSError as error:
                raise _failure(self._name, error) from None
            if origin[2] != socket.PACKET_OUTGOING:
                status, tag, tag_type = self._AUXILIARY.unpack_from(notes[0][2])
                if status & self._HAD_TAG:  # The kernel takes the outer tag off before anyone sees the frame.
                    return frame[:12] + struct.pack("!HH", tag_type or 0x8100, tag) + frame[12:]
                return frame
        return None

    def close(self) -> None:
        self._socket.close()

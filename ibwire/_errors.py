"""The exceptions that ibwire raises on purpose."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ibwire.transport.verbs import WcStatus


class Error(ValueError):
    """The base of them all: bad input, or a job that cannot be done. The message names the cause and the place."""


class FieldError(Error):
    """A field that does not exist, or a value that does not fit its field."""


class FilterError(Error):
    """A filter expression that cannot be parsed."""


class CaptureError(Error):
    """A capture that cannot be read, or packets that cannot be written as one."""


class SettingError(Error):
    """A setting of the emulator or the transport that cannot be used. `key` is its name, and `cause` says why."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(key, cause)
        self.key, self.cause = key, cause

    def __str__(self) -> str:
        return f"{self.key}: {self.cause}"


class MissingHeaderError(Error, AttributeError):
    """The packet does not have the header that was asked for."""


class TopologyError(Error):
    """A topology that cannot work, or a file that does not describe one."""


class AdministrationError(Error):
    """The administrator refused, with this `status`; or it did not answer, and that is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class CollectiveError(Error):
    """The queue pair from rank `sender` to rank `receiver` failed with `status`, at `time_ps`."""

    sender: int
    receiver: int
    status: "WcStatus"
    time_ps: int


class Unsupported(Error):
    """A target raises this for a service, a setting or an operation that it lacks, and the case is skipped."""


class CarrierError(Error):
    """A socket or an interface that cannot be used, or that has gone."""


class GuestError(Error):
    """The Linux guest cannot be built or started, or has stopped answering."""


class ToolError(Error):
    """An outside program is not installed, has failed, or has not finished in time."""


# A traceback shows the name to catch, and not this private module's.
for _error in [one for one in globals().values() if isinstance(one, type) and issubclass(one, Error)]:
    _error.__module__ = "ibwire"

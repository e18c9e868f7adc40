"""The exceptions that ibwire raises on purpose."""


class Error(ValueError):
    """Bad input. The message names the cause and the place."""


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


class MissingHeaderError(AttributeError):
    """The packet does not have the header that was asked for."""

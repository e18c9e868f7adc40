"""The exceptions that ibwire raises on purpose."""


class Error(ValueError):
    """Bad input. The message names the cause and the place."""


class FieldError(Error):
    """A field that does not exist, or a value that does not fit its field."""


class FilterError(Error):
    """A filter expression that cannot be parsed."""


class CaptureError(Error):
    """A capture that cannot be read, or packets that cannot be written as one."""


class MissingHeaderError(AttributeError):
    """The packet does not have the header that was asked for."""

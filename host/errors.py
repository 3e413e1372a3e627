"""Errors meant for users. Each message names the place, the cause and the way out."""


class FuzzynoseError(Exception):
    """Shown as one message, without a traceback."""

    exit_status = 1


class InputError(FuzzynoseError, ValueError):
    """A file, option or model that cannot be used as it is."""

    exit_status = 2


class DeviceError(FuzzynoseError):
    """A build, tool, port or board failed."""

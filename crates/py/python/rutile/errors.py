"""What can go wrong."""

from collections.abc import Sequence


class Error(Exception):
    """The base of Rutile's exceptions."""


class InputError(Error, ValueError):
    """A name, key, file or value cannot be used."""


class RangeError(InputError, OverflowError, TypeError):
    """An integer is negative, or too large. Python's own conversions raise the other two bases."""


class AssemblyError(InputError):
    """A source does not assemble. The message has each place and cause."""


class AssemblyWarning(UserWarning):
    """A source assembles, but is suspect."""


class WeakHashWarning(UserWarning):
    """A pre-hash's digest is too short to keep the strength of the key's parameter set."""


class Fault(Error):
    """The machine ran and failed. The message has the source line and the call stack.

    A `Simulator` also gives `errors`, the names of the bits in ERR_BITS, and `pc`.
    """

    def __init__(self, message: str, errors: Sequence[str] = (), pc: int | None = None) -> None:
        super().__init__(message)
        self.errors = tuple(errors)
        self.pc = pc


class CycleLimit(Fault):
    """The program was still running after `max_cycles`. It can go on."""

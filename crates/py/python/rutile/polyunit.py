"""Programs for the polynomial unit, on its RTL."""

from collections.abc import Iterable, Mapping

from rutile import _core
from rutile._values import signed, symbols
from rutile.results import PolyunitRun


def run_polyunit(
    program: str, /, *, defines: Mapping[str, int] | None = None, **inputs: Iterable[int]
) -> PolyunitRun:
    """Runs a program's text. Each `input p0, NAME` takes the list or NumPy array of that keyword.

    `defines` chooses a build of the unit, as `--defsym` does.
    """
    polynomials = {name: signed(32, name, coefficients) for name, coefficients in inputs.items()}
    return PolyunitRun(*_core.run_polyunit(program, symbols(defines), polynomials))

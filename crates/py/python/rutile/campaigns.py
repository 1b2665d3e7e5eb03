"""The databases that `Target.bench` and `rutile bench` write."""

from collections.abc import Iterable

from rutile import _core
from rutile._values import StrPath, listed


def merge(shards: StrPath | Iterable[StrPath], *, out: StrPath) -> None:
    """Adds the runs of the shards to a database, which is created if need be."""
    _core.merge(out, listed(shards))


def report(
    databases: StrPath | Iterable[StrPath],
    *,
    format: str = "html",
    diff: Iterable[tuple[int | str, int | str]] = (),
    brief: bool = False,
    newest: bool = False,
) -> str:
    """What `rutile report` writes: `html`, `markdown`, `csv`, `latex` or `svg`."""
    pairs = [(str(before), str(after)) for before, after in diff]
    return _core.report(listed(databases), format, pairs, brief, newest)

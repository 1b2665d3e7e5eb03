"""Python's many ways to give bytes, names and paths, brought to one form."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TypeVar

from rutile.errors import InputError

Bytes = bytes | bytearray | memoryview
StrPath = str | os.PathLike[str]

_Item = TypeVar("_Item", bound=StrPath)


def to_bytes(data: Bytes) -> bytes:
    """Unlike `bytes`, it refuses an integer."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def listed(items: _Item | Iterable[_Item]) -> list[StrPath]:
    """One name or path, or several."""
    return [items] if isinstance(items, str | os.PathLike) else list(items)


def number_bytes(number: int, length: int) -> bytes:
    """A signed or unsigned number, the least significant byte first."""
    try:
        return number.to_bytes(length, "little", signed=number < 0)
    except OverflowError:
        raise InputError(f"{number:#x} does not fit in {8 * length} bits") from None

"""What the host does with a key, without a target."""

from dataclasses import dataclass

from rutile import _core
from rutile._values import Bytes, to_bytes


@dataclass(frozen=True)
class Mu:
    """The 64-byte message representative, to be given in place of a message."""

    value: bytes


def public_key(key: Bytes, *, format: str = "raw", params: str | None = None) -> bytes:
    """The public key of a private or public key in any format, as `raw`, `pem` or `der`."""
    return _core.public_key(to_bytes(key), params, format)


def mu(
    key: Bytes,
    message: Bytes,
    *,
    context: Bytes = b"",
    prehash: str | None = None,
    params: str | None = None,
) -> Mu:
    """The representative of a message under a public or private key in any format."""
    return Mu(_core.mu(to_bytes(key), params, (to_bytes(message), to_bytes(context), prehash)))

"""What operations, kernels and profiles give back."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Share:
    """One part of a profile. Only a function has a `group` and `calls`."""

    name: str
    group: str | None
    calls: int | None
    instructions: int
    self_cycles: int
    total_cycles: int


@dataclass(frozen=True)
class Profile:
    """Where a run's cycles went. In each list the `self_cycles` add up to `cycles`."""

    cycles: int
    by_function: list[Share]
    by_group: list[Share]
    by_line: list[Share]
    by_macro: list[Share]
    by_instruction: list[Share]


@dataclass(frozen=True)
class Cost:
    """What an operation cost, as measured by `method`."""

    cycles: int
    instructions: int | None
    ram_bytes: int
    host_bytes: int
    host_hashed: bool
    """Whether the message was too long for the target, so that the host computed mu."""
    method: str
    by_function: list[Share] = field(repr=False)
    """Empty unless the target was opened with `profile=True`."""


@dataclass(frozen=True)
class KeyPair:
    """The standard's byte strings. The private key is the expanded one."""

    public_key: bytes = field(repr=False)
    private_key: bytes = field(repr=False)
    cost: Cost


@dataclass(frozen=True)
class Signed:
    signature: bytes = field(repr=False)
    attempts: int
    cost: Cost


@dataclass(frozen=True)
class Verdict:
    """It is true only for a valid signature."""

    valid: bool
    cost: Cost

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class Encapsulated:
    ciphertext: bytes = field(repr=False)
    secret: bytes = field(repr=False)
    cost: Cost


@dataclass(frozen=True)
class Decapsulated:
    secret: bytes = field(repr=False)
    cost: Cost


@dataclass(frozen=True)
class KernelRun:
    """A kernel's `output`, which is the true result times `factor`, modulo `modulus`."""

    output: list[int] = field(repr=False)
    factor: int
    modulus: int
    cycles: int

    @property
    def coefficients(self) -> list[int]:
        """The true result, in [0, modulus)."""
        inverse = pow(self.factor, -1, self.modulus)
        return [value * inverse % self.modulus for value in self.output]


@dataclass(frozen=True)
class PolyunitRun:
    """The polynomials of a program's `output`, by slot, and the cycles of the unit and its bus."""

    outputs: dict[str, list[int]] = field(repr=False)
    modulus: int
    cycles: int
    transfer_cycles: int

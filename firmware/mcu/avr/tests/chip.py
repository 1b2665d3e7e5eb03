"""Runs the AVR builds in $RUTILE_TOOLS through the simavr runner."""

import os
import struct
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Q = 2**23 - 2**13 + 1
TOOLS = Path(os.environ.get("RUTILE_TOOLS") or Path(__file__).parents[4] / ".tools")

# ---- The runner: harness/board.h ----


class Fault(Exception):
    """The runner gave up, with this message."""


@dataclass(frozen=True)
class Answer:
    cycles: int
    ram_bytes: int
    reply: bytes


def run(program: str, requests: Iterable[bytes], options: Sequence[str] = ()) -> list[Answer]:
    framed = b"".join(struct.pack("<I", len(request)) + request for request in requests)
    command = [str(TOOLS / "avr/runner"), *options, str(TOOLS / program)]
    done = subprocess.run(command, input=framed, capture_output=True)
    if done.returncode:
        raise Fault(done.stderr.decode())
    if "--profile" in options:
        print(*sorted(done.stderr.decode().splitlines(), reverse=True), sep="\n")
    answers, rest = [], done.stdout
    while rest:
        length, cycles, _, ram_bytes = struct.unpack_from("<IQQI", rest)
        answers.append(Answer(cycles, ram_bytes, rest[24 : 4 + length]))
        rest = rest[4 + length :]
    return answers


def words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<I", value % 2**32) for value in values)


def signed_words(data: bytes) -> list[int]:
    return [value for (value,) in struct.iter_unpack("<i", data)]


# ---- Jobs: harness/job.c ----

KEYGEN, SIGN, VERIFY, KERNEL = range(4)
HEADER_BYTES = 8
SETS = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "Dilithium2", "Dilithium3", "Dilithium5"]


@dataclass(frozen=True)
class Outcome:
    cycles: int
    ram_bytes: int
    status: int
    attempts: int
    output: bytes


def job(operation: int, choice: int, inputs: bytes, message: bytes = b"") -> bytes:
    return struct.pack("<BBxxI", operation, choice, len(message)) + inputs + message


def run_jobs(build: str, jobs: Iterable[bytes], options: Sequence[str] = ()) -> list[Outcome]:
    def outcome(answer: Answer) -> Outcome:
        status, attempts, workspace = struct.unpack_from("<hHI", answer.reply)
        ram_bytes = answer.ram_bytes + workspace
        return Outcome(answer.cycles, ram_bytes, status, attempts, answer.reply[HEADER_BYTES:])

    return [outcome(answer) for answer in run(f"{build}/job.elf", jobs, options)]


def split_keys(choice: int, keys: bytes) -> tuple[bytes, bytes]:
    public_bytes = [1312, 1952, 2592][choice % 3]
    return keys[:public_bytes], keys[public_bytes:]


# ---- Single functions: probe.c ----

PROBE = "avr/probe.elf"
ARGUMENT_BYTES = 18
MEMORY_OFFSET = 4 + ARGUMENT_BYTES


@cache
def symbols(program: str) -> dict[str, int]:
    listing = subprocess.check_output(["avr-nm", "--defined-only", TOOLS / program], text=True)
    return {name: int(address, 16) for address, _, name in map(str.split, listing.splitlines())}


@dataclass(frozen=True)
class Long:
    """A 32-bit argument."""

    value: int


@dataclass(frozen=True)
class Call:
    cycles: int
    result: int
    buffers: list[bytes]


def call(function: str, *arguments: int | Long | bytes, options: Sequence[str] = ()) -> Call:
    """Calls a function. Each `bytes` is passed by its address, and comes back as it was left."""
    arena = symbols(PROBE)["arena"] % 2**16
    registers, memory, spans = b"", b"", []
    for argument in arguments:
        if isinstance(argument, bytes):
            spans.append(slice(4 + len(memory), 4 + len(memory) + len(argument)))
            value = struct.pack("<H", arena + len(memory))
            memory += argument
        elif isinstance(argument, Long):
            value = words([argument.value])
        else:
            value = struct.pack("<H", argument)
        registers = value + registers
    header = struct.pack("<HH", symbols(PROBE)[function] // 2, len(memory))
    [answer] = run(PROBE, [header + registers.rjust(ARGUMENT_BYTES, b"\0") + memory], options)
    [result] = signed_words(answer.reply[:4])
    return Call(answer.cycles, result, [answer.reply[span] for span in spans])

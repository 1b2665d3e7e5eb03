"""The compiled library keeps secrets from branches and addresses, and the runner can tell."""

import random
import subprocess

import pytest
from chip import (
    HEADER_BYTES,
    KEYGEN,
    MEMORY_OFFSET,
    PROBE,
    SETS,
    SIGN,
    TOOLS,
    Fault,
    call,
    job,
    run,
    run_jobs,
    split_keys,
    symbols,
)

BUILDS = ["avr", "avr-os"]
SECRET_BYTE = ["--secret", f"{MEMORY_OFFSET}:1"]
LEAKS = [name for name in symbols(PROBE) if name.startswith("leak_")]


def audited(build, jobs, secrets):
    """Runs two jobs whose inputs differ, and requires one trace of both."""
    spans = [f"{HEADER_BYTES + span.start}:{len(span)}" for span in secrets]
    first, second = run_jobs(build, jobs, [word for span in spans for word in ("--secret", span)])
    assert first.status == second.status == 0
    assert first.output[-8:] == second.output[-8:]
    assert first.cycles == second.cycles
    assert first.output[:-8] != second.output[:-8]
    return first


# These have every eta, gamma1 and gamma2 between them. Each seed gives one rejected attempt.
@pytest.mark.parametrize(("name", "seed"), [("ML-DSA-44", 1), ("ML-DSA-65", 11)])
@pytest.mark.parametrize("build", [*BUILDS, "avr-o0"])
def test_secrets_steer_nothing(build, name, seed):
    rng, choice = random.Random(seed), SETS.index(name)
    keys = audited(build, [job(KEYGEN, choice, rng.randbytes(32)) for _ in range(2)], [range(32)])
    _, key = split_keys(choice, keys.output[:-8])
    _, other = split_keys(choice, run_jobs(build, [job(KEYGEN, choice, bytes(32))])[0].output)
    jobs = [job(SIGN, choice, rng.randbytes(32) + it, rng.randbytes(9)) for it in (key, other)]
    rnd, k, vectors = range(32), range(64, 96), range(160, 32 + len(key))
    assert audited(build, jobs, [rnd, k, vectors]).attempts == 2


@pytest.mark.parametrize("build", BUILDS)
def test_nor_do_they_in_checking_a_key_or_deriving_its_public_half(build):
    seed = bytes(range(32))
    _, key = split_keys(0, run_jobs(build, [job(KEYGEN, 0, seed)])[0].output)
    secrets = ["--secret", "0:32", "--secret", f"64:{len(key) - 32}"]
    [answer] = run(f"{build}/secret_calls.elf", [seed + key], secrets)
    assert answer.reply[:-8] == b"ok"


@pytest.mark.parametrize("build", BUILDS)
def test_nothing_of_a_message_stays_on_the_stack(build):
    assert run(f"{build}/residue.elf", [b""])[0].reply == b"ok"


@pytest.mark.parametrize("build", BUILDS)
def test_secret_paths_call_no_runtime_helper(build):
    def helpers(operation):
        program = TOOLS / build / f"size/rutile_mldsa_{operation}.elf"
        listing = subprocess.check_output(["avr-nm", "--print-size", program], text=True)
        sized = [line.split()[3] for line in listing.splitlines() if len(line.split()) == 4]
        assert "rutile_ntt" in sized
        return {name for name in sized if name.startswith("__")}

    assert helpers("keygen") | helpers("sign") <= {"__do_copy_data", "__do_clear_bss"}


def test_there_are_leaks_to_find():
    assert len(LEAKS) > 10


@pytest.mark.parametrize("routine", LEAKS)
def test_a_leak_is_found(routine):
    with pytest.raises(Fault, match=f"a secret steers .* at {routine}"):
        call(routine, b"\1", options=SECRET_BYTE)


def test_a_secret_left_on_the_stack_is_found():
    with pytest.raises(Fault, match="left on the stack"):
        call("leave_on_stack", b"\1", options=SECRET_BYTE)


def test_public_and_forgotten_values_may_steer():
    assert call("leak_by_branch", b"\1", options=["--secret", "999:1"]).buffers == [b"\1"]
    assert call("forget_secret", b"\1", options=SECRET_BYTE).buffers == [b"\1"]


def test_traces_tell_public_paths_apart():
    secret = ["--secret", f"{HEADER_BYTES}:32"]
    first, second = (run_jobs("avr", [job(KEYGEN, 0, s * 32)], secret)[0] for s in (b"a", b"b"))
    assert first.output[-8:] != second.output[-8:]

"""Prints the comparisons of docs/designs/avr.md that `rutile bench` does not make."""

from itertools import product

from chip import KEYGEN, SETS, SIGN, VERIFY, Long, Outcome, Q, call, job, run_jobs, split_keys

MULTIPLICATIONS = ["split_barrett", "barrett", "montgomery"]
MESSAGE = bytes(66)


def split_constants(w: int) -> bytes:
    """As `multiplier` in barrett.inc."""
    residues = [(w << 8 * i) % Q for i in range(3)]
    choices = product(*[(residue, residue - Q) for residue in residues])
    low = min(choices, key=lambda choice: sum(map(abs, choice)) + abs(sum(choice)))
    top = ((w << 24) + Q // 2) % Q - Q // 2
    return b"".join(value.to_bytes(3, "little", signed=True) for value in (*low, top))


def multiply(name: str, a: int, w: int) -> tuple[int, int]:
    """The product, and its cycles from registers to registers."""
    if name == "split_barrett":
        constants = split_constants(w)
    else:
        constants = w.to_bytes(3, "little") + (((w << 32) + Q // 2) // Q).to_bytes(4, "little")
    done = call(name, Long(a), constants)
    return done.result, done.cycles - call(f"{name}_overhead", Long(a), constants).cycles


def show(build: str, name: str, operation: str, outcome: Outcome) -> None:
    assert outcome.status == 0
    attempts = f"  {outcome.attempts} attempts" if outcome.attempts else ""
    figures = f"{outcome.cycles:>13,} cycles {outcome.ram_bytes:>7,} bytes"
    print(f"{build:13} {name:11} {operation:7} {figures}{attempts}")


def compare_builds(name: str, builds: list[str], verifiers: list[str]) -> None:
    choice = SETS.index(name)
    generating = job(KEYGEN, choice, bytes(32))
    public, private = split_keys(choice, run_jobs("avr", [generating])[0].output)
    signing = job(SIGN, choice, bytes(32) + private, MESSAGE)
    verifying = job(VERIFY, choice, public + run_jobs("avr", [signing])[0].output, MESSAGE)
    for operation, request, candidates in (
        ("keygen", generating, builds),
        ("sign", signing, builds),
        ("verify", verifying, builds + verifiers),
    ):
        for build in candidates:
            show(build, name, operation, run_jobs(build, [request])[0])


def main() -> None:
    for name in MULTIPLICATIONS:
        print(f"{name:13} {multiply(name, 1, 1)[1]:>6} cycles")
    print(f"{'keccak':13} {call('rutile_keccak_permute', bytes(200)).cycles:>6,} cycles\n")
    compare_builds("Dilithium2", ["avr", "avr-os", "avr-portable"], [])
    compare_builds("ML-DSA-44", [], ["avr-2560"])


if __name__ == "__main__":
    main()

"""Prints the comparisons of docs/designs/avr.md that `rutile bench` does not make."""

from itertools import product

from chip import Long, Q, call

MULTIPLICATIONS = ["split_barrett", "barrett", "montgomery"]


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


def main() -> None:
    for name in MULTIPLICATIONS:
        print(f"{name:13} {multiply(name, 1, 1)[1]:>6} cycles")
    print(f"{'keccak':13} {call('rutile_keccak_permute', bytes(200)).cycles:>6,} cycles")


if __name__ == "__main__":
    main()

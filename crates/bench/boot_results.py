"""Boots a signed image with each verifier, and prints docs/results/secure-boot.md.

Usage: boot_results.py RUTILE IMAGE
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ML_DSA = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
DILITHIUM = ["Dilithium2", "Dilithium3", "Dilithium5"]
SETS = {"otbn": ML_DSA, "otbn-pq": ML_DSA + DILITHIUM, "ibex": ML_DSA + DILITHIUM}
PEERS = Path(__file__).parent / "data/peers.json"

PAGE = """\
# Secure boot results

Written by `make results-boot`. These are cycles of the RTL, from one run of `rutile boot --json`
each, with the key of the zero seed and a deterministic signature. The image is the example, padded
with zeros.

## A 64 KiB image

{phases}

Transfers are the key, signature and mu going in, and the checks and the wipe after the run.

## A 64-byte image

{totals}

The published figures are from table 3 of Stelzer, Oberhansl, Schupp and Karl, "Enabling
Lattice-Based Post-Quantum Cryptography on the OpenTitan Platform", whose system is OpenTitan. Ours
has memories and a bus without wait states, and hashes the key and the image on the Keccak core for
every target, so some of the difference is the platform's."""


def boot(rutile: Path, image: bytes, target: str, params: str) -> Any:
    commands = [
        f"keygen --seed {bytes(32).hex()} --out key --pub pub --target otbn-star",
        "sign image --key key --deterministic --out sig --target otbn-star",
        f"boot image --key pub --sig sig --json --target {target}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "image").write_bytes(image)
        for command in commands:
            line = [str(rutile), *command.split(), "--params", params]
            output = subprocess.check_output(line, cwd=folder)
    return json.loads(output)


def published(target: str) -> dict[str, int]:
    peers = json.loads(PEERS.read_text())
    return next((it["boot"] for it in peers if target in it["targets"] and "boot" in it), {})


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (f"{it:,}" if isinstance(it, int) else str(it) for it in cells)
        return f"| {' | '.join(texts)} |"

    rule = "|---|" + "--:|" * (len(headings) - 1)
    return "\n".join([line(headings), rule, *map(line, rows)])


def phases(rutile: Path, image: bytes) -> str:
    rows = []
    for target in SETS:
        for params in ML_DSA:
            run = boot(rutile, image, target, params)
            cycles = [*run["phases"].values(), run["cycles"]]
            rows.append([f"{params} on {target}", *cycles, f"{run['milliseconds']:.2f}"])
    names = [name.replace("_", " ") for name in run["phases"]]
    return table(["Cycles", *names, "total", "ms at 100 MHz"], rows)


def totals(rutile: Path, image: bytes) -> str:
    rows = {}
    for target, sets in SETS.items():
        rows[target] = {it: boot(rutile, image, target, it)["cycles"] for it in sets}
        if figures := published(target):
            rows[f"{target}, published"] = figures
    sets = ML_DSA + DILITHIUM
    cells = [[name, *(row.get(it, "-") for it in sets)] for name, row in rows.items()]
    return table(["Total cycles", *sets], cells)


def main() -> None:
    rutile, example = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).read_bytes()
    if len(example) > 64:
        sys.exit(f"{sys.argv[2]} has {len(example)} bytes, more than the 64 of the paper's image")
    large, small = (example.ljust(size, b"\0") for size in (64 << 10, 64))
    print(PAGE.format(phases=phases(rutile, large), totals=totals(rutile, small)))


if __name__ == "__main__":
    main()

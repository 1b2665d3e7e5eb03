"""Runs dilithium-py with its transforms on OTBN.

This is the workflow of Abdulrahman's thesis: keep the scheme in Python, move one routine at a time
to the simulator, and see that the signatures stay the same. It needs `pip install dilithium-py`.

    python otbn_ntt_in_dilithium_py.py [TARGET]
"""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from dilithium_py.ml_dsa import ML_DSA_44
from dilithium_py.polynomials.polynomials import Polynomial, PolynomialNTT

import rutile

SEED, MESSAGE = bytes(range(32)), b"boot stage 2"


def sign_and_verify() -> tuple[bytes, bytes, bool]:
    public_key, private_key = ML_DSA_44.key_derive(SEED)
    signature = ML_DSA_44.sign(private_key, MESSAGE, deterministic=True)
    return public_key, signature, ML_DSA_44.verify(public_key, MESSAGE, signature)


def main() -> None:
    target = rutile.Target(*sys.argv[1:2])
    calls: Counter[str] = Counter()
    cycles: Counter[str] = Counter()

    def on_target(kernel: str) -> Callable[[Any], Any]:
        def transform(polynomial: Any) -> Any:
            run = target.run_kernel(kernel, polynomial.coeffs)
            calls[kernel] += 1
            cycles[kernel] += run.cycles
            return polynomial.parent(run.coefficients, is_ntt=kernel == "ntt")

        return transform

    expected = sign_and_verify()
    with (
        patch.object(Polynomial, "to_ntt", on_target("ntt")),
        patch.object(PolynomialNTT, "from_ntt", on_target("intt")),
    ):
        if sign_and_verify() != expected:
            sys.exit(f"The results differ with the transforms of {target.name}.")

    print(f"The key and the signature are the same with the transforms of {target.name}:")
    for kernel, count in calls.items():
        print(f"{count:4} calls of {kernel:4} took {cycles[kernel]:,} cycles")


if __name__ == "__main__":
    main()

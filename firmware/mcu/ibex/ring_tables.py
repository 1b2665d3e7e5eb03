"""Prints the constants of rings.c."""

# Name, modulus, coefficients, layers, and a root of unity of order 2^(layers + 1).
RINGS = [
    ("dilithium", 8380417, 256, 8, 1753),
    ("kyber", 3329, 256, 7, 17),
    ("falcon_512", 12289, 512, 9, 49),
    ("falcon_1024", 12289, 1024, 10, 7),
]


def constant(value: int, q: int) -> str:
    """The centred value, and its quotient by q in units of 2^-32."""
    centred = (value + q // 2) % q - q // 2
    return f"{{{centred}, {((centred << 32) + q // 2) // q}}}"


def main() -> None:
    for name, q, n, layers, zeta in RINGS:
        print(f"static const constant {name}_zetas[] = {{")
        for index in range(1 << layers):
            exponent = int(f"{index:0{layers}b}"[::-1], 2)
            print(f"    {constant(pow(zeta, exponent, q), q)},")
        print("};")
        one, scale = constant(1, q), constant(pow(2, -layers, q), q)
        fields = f"{q}, {pow(q, -1, 1 << 32)}u, {n}, {n >> layers}, {one}, {scale}, {name}_zetas"
        print(f"#define {name}_ring ((ring){{{fields}}})")


if __name__ == "__main__":
    main()

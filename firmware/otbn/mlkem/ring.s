# Kyber's ring Z_3329[X] / (X^256 + 1), on sixteen 16-bit lanes. A polynomial is 16 lines.
# The kernels expect q in MOD. Their names leave room for those of ML-DSA, which uses them on otbn-star.
#
# The machine's hook half_lanes.s provides `multiply_halves`, which divides by KYBER_R, `transpose_halves`
# for 16 registers, and `interleave_halves`:
#
#   a      | a15 | a14 | ... | a3 | a2 | a1 | a0 |
#   b      | b15 | b14 | ... | b3 | b2 | b1 | b0 |
#   even   | b14 | a14 | ... | b2 | a2 | b0 | a0 |
#   odd    | b15 | a15 | ... | b3 | a3 | b1 | a1 |
.once
.include "lib/wide.s"

.equ KYBER_Q, 3329
.equ KYBER_ROOT, 17                     # a primitive 256th root of unity
.equ KYBER_BYTES, 16 * LINE

.include "half_lanes.s"

.def kyber_factor(x) = mod(x * KYBER_R, KYBER_Q)

# The twiddle factor of the forward butterfly on coefficient n and its partner 2^bit above it.
.def kyber_zeta(bit, n) = powmod(KYBER_ROOT, bitrev((1 << (7 - bit)) + (n >> (bit + 1)), 7), KYBER_Q)

# Kyber's ring Z_3329[X] / (X^256 + 1), on sixteen 16-bit lanes. A polynomial is 16 lines.
# The kernels expect q in MOD. Their names leave room for those of ML-DSA, which uses them on otbn-star.
#
# The machine's half_lanes.s provides `multiply_halves`, which divides by KYBER_R, and the moves between lanes.
.once
.include "wide.s"

.equ KYBER_Q, 3329
.equ KYBER_ROOT, 17                     # a primitive 256th root of unity
.equ KYBER_BYTES, 16 * LINE

.include "half_lanes.s"

.def kyber_factor(x) = mod(x * KYBER_R, KYBER_Q)

# The twiddle factor of the forward butterfly on coefficient n and its partner 2^bit above it.
.def kyber_zeta(bit, n) = powmod(KYBER_ROOT, bitrev((1 << (7 - bit)) + (n >> (bit + 1)), 7), KYBER_Q)

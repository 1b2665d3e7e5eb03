# The ring Z_q[X] / (X^256 + 1), and the arithmetic that tables are computed with.
.once

.equ Q, (1 << 23) - (1 << 13) + 1
.equ PSI, 1753                          # a primitive 512th root of unity

.def psi_to(exponent) = powmod(PSI, mod(exponent, 512), Q)

# The twiddle factor of the forward butterfly on coefficient n and its partner 2^bit above it.
.def zeta(bit, n) = psi_to(bitrev((1 << (7 - bit)) + (n >> (bit + 1)), 8))

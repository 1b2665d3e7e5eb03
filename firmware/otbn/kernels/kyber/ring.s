# Kyber's ring Z_3329[X] / (X^256 + 1), on sixteen 16-bit lanes. A polynomial is 16 lines.
#
# The machine's half_lanes.s provides `multiply`, which divides by R, and the moves between lanes.
.once
.include "wide.s"

.equ Q, 3329
.equ PSI, 17                            # a primitive 256th root of unity
.equ POLY_BYTES, 16 * LINE

.include "half_lanes.s"

.def montgomery(x) = mod(x * R, Q)

# The twiddle factor of the forward butterfly on coefficient n and its partner 2^bit above it.
.def zeta(bit, n) = powmod(PSI, bitrev((1 << (7 - bit)) + (n >> (bit + 1)), 7), Q)

.section .rodata.modulus
.balign LINE
modulus:
  .word   Q, mod(-invmod(Q, 1 << 16), 1 << 16), 0, 0, 0, 0, 0, 0

.text
.func init_kernels
  name_wide_registers
  load    w31, modulus(x0)
  bn.wsrw mod, w31
  ret
.endfunc

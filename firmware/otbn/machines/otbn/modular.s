# Arithmetic modulo Q on today's OTBN, whose Montgomery multiplier leaves out the final subtraction.
.once

.equ R, mod(1 << 32, Q)
.equ MONTGOMERY_MU, mod(-invmod(Q, 1 << 32), 1 << 32)

# to = a b / R, below q + a b / 2^32. With a lane, b is that lane of the register.
.macro multiply to, a, b, lane
  .ifb \lane
    bn.mulvm.8s \to, \a, \b
  .else
    bn.mulvml.8s \to, \a, \b, \lane
  .endif
.endm

.macro load_addend name, vector, value
  splat   \name, \vector, \value
.endm

# to = x + addend, from 0 to q - 1.
.macro add_reduced to, x, addend
  bn.addvm.8s \to, \x, \addend
.endm

# Arithmetic modulo Q on OTBN*, whose multiplier is exact and centres its results.
.once

.equ R, 1
.equ MONTGOMERY_MU, 0

# to = a b, from -q/2 to q/2. With a lane, b is that lane of the register.
.macro multiply to, a, b, lane
  .ifb \lane
    bn.mulvm.8s \to, \a, \b
  .else
    bn.mulvm.l.8s \to, \a, \b, \lane
  .endif
.endm

# bn.addvm centres its result, so the sum is moved down by q/2 and up again. Also loads w15.
.macro load_addend name, vector, value
  splat   \name, \vector, \value - Q / 2
  splat   half_q, w15, Q / 2
.endm

# to = x + addend, from 0 to q - 1.
.macro add_reduced to, x, addend
  bn.addvm.8s \to, \x, \addend
  bn.addv.8s \to, \to, half_q
.endm

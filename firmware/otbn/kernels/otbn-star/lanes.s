# The lanes of OTBN*: signed, with an exact modular multiplier, and bn.trans, which scatters one
# register over eight.
.once
.include "shifts.s"
.include "interleave_by_masks.s"

.ifndef DMEM_BYTES
  .equ DMEM_BYTES, 64 * 1024
.endif
.equ SIGNED_LANES, 1
.equ R, 1
.equ MONTGOMERY_MU, 0

# See small_products.s. The largest set has better use for the memory, in its matrix.
switch SMALL_PRODUCTS, PARAMS == 87 ? 0 : 1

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

# bn.trans writes eight registers in a row, so the bank moves to w0..w7 and w22..w29. Of the last
# of these, w22 is free by then, and w23 is read first.
.equ BANK, 8
.equ STAGING, 8
.def transposed_slot(b, lane) = 22 * b + lane

.macro transpose_groups
  .for b, 0, 2
    .for i, 0, 8
      bn.trans.8s w[transposed_slot(b, 0)], w[BANK + 2 * (7 - i) + b], 7 - i
    .endfor
  .endfor
.endm

.macro transpose_to_staging from, b
  .for i, 0, 8
    bn.trans.8s w[STAGING], w[\from(\b, i)], i
  .endfor
.endm

# The lanes of OTBN* (see lib/vectors.s): signed, and with bn.trans, which scatters one register over
# the same lane of eight.
#
#   source                    | a7 | a6 | a5 | a4 | a3 | a2 | a1 | a0 |
#   bn.trans w0, source, 2    |  . |  . |  . |  . |  . | a0 |  . |  . |   w0
#                             |  . |  . |  . |  . |  . | a1 |  . |  . |   w1, and so on up to w7
.once
.include "machines/shifts.s"
.include "machines/interleave_by_masks.s"

.equ SIGNED_LANES, 1
.equ NATIVE_LANES, 1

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

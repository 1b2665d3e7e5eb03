# The lanes of today's OTBN (see lib/vectors.s): unsigned, with instructions that interleave two registers.
.once
.include "machines/shifts.s"

.equ SIGNED_LANES, 0
.equ NATIVE_LANES, 1

.macro prepare_to_interleave
.endm

.macro interleave_even size, to, a, b
  bn.trn1.\size \to, \a, \b
.endm

.macro interleave_odd size, to, a, b
  bn.trn2.\size \to, \a, \b
.endm

# A transposition passes through the eight registers above the bank and the eight below.
.equ BANK, 8
.equ STAGING, 24
.def transposed_slot(b, lane) = BANK + 2 * lane + b
.def above_bank(b, i) = STAGING + i
.def below_bank(b, i) = i

# Exchanges one bit of the register number with the same bit of the lane number.
.macro transpose_step size, bit, from, to, b
  .for lower, 0, 8
    .if (lower & \bit) == 0
      bn.trn1.\size w[\to(\b, lower)], w[\from(\b, lower)], w[\from(\b, lower + \bit)]
      bn.trn2.\size w[\to(\b, lower + \bit)], w[\from(\b, lower)], w[\from(\b, lower + \bit)]
    .endif
  .endfor
.endm

# Transposes the 8 by 8 lanes of w[from(b, i)] into w[to(b, i)]. With the registers called a to h,
# the first one holds:
#
#   before   | a7 | a6 | a5 | a4 | a3 | a2 | a1 | a0 |
#   8s       | b6 | a6 | b4 | a4 | b2 | a2 | b0 | a0 |
#   4d       | d4 | c4 | b4 | a4 | d0 | c0 | b0 | a0 |
#   2q       | h0 | g0 | f0 | e0 | d0 | c0 | b0 | a0 |
.macro transpose from, to, b
  transpose_step 8s, 1, \from, above_bank, \b
  transpose_step 4d, 2, above_bank, below_bank, \b
  transpose_step 2q, 4, below_bank, \to, \b
.endm

.macro transpose_groups
  transpose transposed_slot, transposed_slot, 0
  transpose transposed_slot, transposed_slot, 1
.endm

.macro transpose_to_staging from, b
  transpose \from, above_bank, \b
.endm

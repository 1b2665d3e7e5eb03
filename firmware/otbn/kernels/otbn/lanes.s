# The lanes of today's OTBN: unsigned, with a Montgomery multiplier that leaves out the final
# subtraction, and instructions that interleave two registers.
.once
.include "shifts.s"

.ifndef DMEM_BYTES
  .equ DMEM_BYTES, 32 * 1024
.endif
.equ SIGNED_LANES, 0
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

# Transposes the 8 by 8 lanes of w[from(b, i)] into w[to(b, i)].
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

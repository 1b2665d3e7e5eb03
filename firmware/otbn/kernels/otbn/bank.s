# Both transforms work on half a polynomial at a time, in the "bank" w8..w23. The eight
# registers below it and the eight above are for transposing.
.once
.include "common.s"

.equ BELOW_BANK, 0
.equ BANK, 8
.equ ABOVE_BANK, 24

.reg twiddles, w31
.reg twiddled, w30

# Exchanges one bit of the register number with the same bit of the lane number.
.macro transpose_step size, bit, from, from_stride, to, to_stride
  .for lower, 0, 8
    .if (lower & (\bit)) == 0
      .set upper, lower + \bit
      bn.trn1.\size w[\to + lower * \to_stride], w[\from + lower * \from_stride], w[\from + upper * \from_stride]
      bn.trn2.\size w[\to + upper * \to_stride], w[\from + lower * \from_stride], w[\from + upper * \from_stride]
    .endif
  .endfor
.endm

# Transposes the 8 by 8 lanes of w[from + i * from_stride] into w[to + i * to_stride]. Changes
# every register outside the bank.
.macro transpose from, to, from_stride, to_stride
  transpose_step 8s, 1, (\from), (\from_stride), ABOVE_BANK, 1
  transpose_step 4d, 2, ABOVE_BANK, 1, BELOW_BANK, 1
  transpose_step 2q, 4, BELOW_BANK, 1, (\to), (\to_stride)
.endm

# Makes each register of the bank hold one coefficient of eight groups, where it held eight
# coefficients of one group.
.macro transpose_groups
  transpose BANK, BANK, 2, 2
  transpose BANK + 1, BANK + 1, 2, 2
.endm

# After transpose_groups, the register with coefficient m, if the groups were in standard order.
.def standard_slot(m) = BANK + 2 * (m & 7) + (m >> 3)

# (a, b) = (a + t, a - t) for t = b * twiddle. Without a lane, each lane has its own twiddle.
# The subtraction is plain: the caller has added enough multiples of q to a.
.macro butterfly a, b, lane
  .ifb \lane
    bn.mulvm.8s twiddled, \b, twiddles
  .else
    bn.mulvml.8s twiddled, \b, twiddles, \lane
  .endif
  bn.subv.8s \b, \a, twiddled
  bn.addv.8s \a, \a, twiddled
.endm

# Loads the bank from `pointer`. Changes tmp0.
.macro load_bank pointer
  li      tmp0, BANK
  .for line, 0, 16
    bn.lid  tmp0++, line * LINE(\pointer)
  .endfor
.endm

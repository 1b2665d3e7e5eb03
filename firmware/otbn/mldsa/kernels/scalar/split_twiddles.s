# For the multipliers whose twiddle factor is two words. The upper words of w28 and w29 move to w26
# and w27.
.once
.include "mldsa/kernels/scalar/reduction.s"

.equ LEAST_MULTIPLICAND, 0
.equ MULTIPLICAND_BOUND, 1 << 32
.equ PRODUCT_BOUND, 2 * Q
.def upper_word(position) = position - limb(2, 0)

.macro load_multiplier_constants
.endm

.macro prepare_twiddles register
  split_words \register, w[regno(\register) - 2], \register
.endm

# The inner product behind a row of the matrix (see mldsa/kernels/blocking/matrix.s).
#
# Products are summed as they are, in 64-bit limbs, and reduced once. The multiplier takes its operands
# from any limbs, so the entries stay in the order in which they were sampled.
.once
.include "mldsa/params.s"
.include "mldsa/kernels/scalar/plantard.s"
.include "mldsa/kernels/scalar/transforms.s"

.assert L * Q * NTT_BOUND <= BARRETT_INPUT_BOUND

# A group of 16 coefficients is four registers.
.equ ENTRY_GROUP, 0
.equ VECTOR_GROUP, 4
.equ SUM_GROUP, 8
.def entry_group_limb(n) = limb(ENTRY_GROUP + 2 * (n / 8) + n % 2, n % 8 / 2)
.def by_entry(i) = entry_group_limb(ntt_domain_coefficient(part, i))

# Multiplies the L entries at x3 and up by the vector at arg1, and writes their sum at arg0.
# Changes x16, and those pointers but for arg0.
.macro sum_products
  .reg sum_cursor, x16
  load_limb_constants
  load_barrett_constant
  mv      sum_cursor, arg0
  loopi   16
    .for column, 0, L
      .for part, 0, 4, 2
        load    w30, 0(x[3 + column]++)
        split_words w[ENTRY_GROUP + part], w[ENTRY_GROUP + part + 1], w30
        load    w30, column * POLY_BYTES + part / 2 * LINE(arg1)
        split_words w[VECTOR_GROUP + part], w[VECTOR_GROUP + part + 1], w30
      .endfor
      .for part, 0, 4
        limb_products w[column ? 31 : SUM_GROUP + part], w[VECTOR_GROUP + part], by_entry
        .if column
          bn.add  w[SUM_GROUP + part], w[SUM_GROUP + part], w31
        .endif
      .endfor
    .endfor
    addi    arg1, arg1, 2 * LINE
    .for part, SUM_GROUP, SUM_GROUP + 4, 2
      barrett_reduce w[part]
      barrett_reduce w[part + 1]
      bn.or   w30, w[part], w[part + 1] << 32
      store   w30, 0(sum_cursor++)
    .endfor
  .endloop
.endm

# Plantard's multiplication by a constant, on four limbs in ten instructions.
#
# A twiddle factor z is stored as the fraction z/q with 64 bits. The low 64 bits of b times that are
# the fraction (b z mod q)/q, and q times its top 40 bits has the remainder above bit 40.
#
# The fraction must come out a little high, never low. Plantard adds a constant for that; here the
# stored fraction is too large by 2 to 3 units. So for b from q to 2^38 the excess covers the 24 bits
# that are dropped, and stays below 2^64/q even with the carry from the limb below.
.once
.include "mldsa/kernels/scalar/reduction.s"

.equ LEAST_MULTIPLICAND, Q
.equ MULTIPLICAND_BOUND, 1 << 38
.equ PRODUCT_BOUND, Q
.def twiddle(z) = (z << 64) / Q + 3

.reg low_40_bits, w24
.reg low_24_bits, w25

.macro load_multiplier_constants
  bn.or   low_40_bits, low_words, low_words << 8
  bn.and  low_24_bits, low_words, low_words >> 8
.endm

.macro prepare_twiddles register
.endm

.macro multiply_by_twiddles to, b, factor
  limb_products \to, \b, \factor
  bn.and  \to, low_40_bits, \to >> 24
  limb_products \to, \to, by_modulus
  bn.and  \to, low_24_bits, \to >> 40
.endm

# A product x of two variables becomes -x / 2^64 mod q, from 0 to q. Here the carry between limbs
# would be too large, so the even and the odd ones are multiplied apart.
.equ REDUCTION_FACTOR, mod(-powmod(2, -64, Q), Q)
.equ REDUCTION_BOUND, Q + 1
.reg inverse_limb, w26
.reg unit_limbs, w27

.macro load_reduction_constants
  set_limb inverse_limb, invmod(Q, 1 << 64)
  set_all_limbs unit_limbs, 1
.endm

.macro reduce_products x
  bn.mulqacc.z \x\().0, inverse_limb.0, 0
  bn.mulqacc.wo w31, \x\().2, inverse_limb.0, 128
  bn.mulqacc.z \x\().1, inverse_limb.0, 64
  bn.mulqacc.wo \x, \x\().3, inverse_limb.0, 192
  bn.xor  w31, w31, \x
  bn.and  w31, w31, even_limbs
  bn.xor  \x, \x, w31
  bn.and  \x, low_words, \x >> 32
  bn.add  \x, \x, unit_limbs
  limb_products \x, \x, by_modulus
  bn.and  \x, low_words, \x >> 32
.endm

# Montgomery's multiplication, for comparison with plantard.s: fourteen instructions for four limbs.
# A twiddle factor z is stored as z 2^32, and above it as that times -1/q.
.once
.include "mldsa/kernels/scalar/split_twiddles.s"

.equ MINUS_INVERSE, mod(-invmod(Q, 1 << 32), 1 << 32)
.def with_quotient(z) = z + (mod(z * MINUS_INVERSE, 1 << 32) << 32)
.def twiddle(z) = with_quotient(mod(z << 32, Q))

.macro multiply_by_twiddles to, b, factor
  .def by_upper_word(i) = upper_word(\factor(i))
  limb_products w31, \b, by_upper_word
  bn.and  w31, w31, low_words
  limb_products , \b, \factor
  limb_products \to, w31, by_modulus, onto=1
  bn.and  \to, low_words, \to >> 32
.endm

.equ REDUCTION_FACTOR, powmod(2, -32, Q)
.equ REDUCTION_BOUND, Q + Q / 512 + 1
.reg inverse_limb, w26
.def by_inverse(i) = limb(regno(inverse_limb), 0)

.macro load_reduction_constants
  set_limb inverse_limb, MINUS_INVERSE
.endm

.macro reduce_products x
  bn.and  w31, \x, low_words
  limb_products w31, w31, by_inverse
  bn.and  w31, w31, low_words
  limb_products w31, w31, by_modulus
  bn.add  \x, \x, w31
  bn.and  \x, low_words, \x >> 32
.endm

# Barrett's multiplication, for comparison with plantard.s: fourteen instructions for four limbs.
# A twiddle factor z is stored as it is, and above it as z 2^32 / q.
.once
.include "mldsa/kernels/scalar/split_twiddles.s"

.def twiddle(z) = z + ((z << 32) / Q << 32)

.macro multiply_by_twiddles to, b, factor
  .def by_upper_word(i) = upper_word(\factor(i))
  limb_products w31, \b, by_upper_word
  bn.and  w31, low_words, w31 >> 32
  limb_products w31, w31, by_modulus
  limb_products \to, \b, \factor
  bn.sub  \to, \to, w31
.endm

.equ REDUCTION_FACTOR, 1
.equ REDUCTION_BOUND, BARRETT_BOUND

.macro load_reduction_constants
  load_barrett_constant
.endm

.macro reduce_products x
  barrett_reduce \x
.endm

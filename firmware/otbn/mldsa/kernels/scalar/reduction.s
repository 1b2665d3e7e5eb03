# ML-DSA's modulus in the limbs of the scalar OTBN, for the kernels in this folder.
.once
.include "machines/otbn-base/limbs.s"
.include "mldsa/ring.s"

.reg modulus_limb, w19                  # q, in limb 0
.def by_modulus(i) = limb(regno(modulus_limb), 0)

.macro load_limb_constants
  load_limb_masks
  set_limb modulus_limb, Q
.endm

# Barrett's reduction of limbs below 2^54, to below BARRETT_BOUND. The quotient falls short by less
# than 2^24 / q for the bits that are dropped, 1/4 for the reciprocal and 1 for the floor.
.equ BARRETT_INPUT_BOUND, 1 << 54
.equ BARRETT_BOUND, 4 * Q
.reg reciprocal_limb, w27
.def by_reciprocal(i) = limb(regno(reciprocal_limb), 0)

.macro load_barrett_constant
  set_limb reciprocal_limb, (1 << 56) / Q
.endm

# Changes w31.
.macro barrett_reduce x
  bn.and  w31, low_words, \x >> 24
  limb_products w31, w31, by_reciprocal
  bn.and  w31, low_words, w31 >> 32
  limb_products w31, w31, by_modulus
  bn.sub  \x, \x, w31
.endm

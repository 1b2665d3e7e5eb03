# Eight 32-bit lanes on a machine that has none, as lib/vectors.s describes them.
#
# Sums are plain 256-bit ones, a shift is a rotation and a mask, and a product by a constant is four
# bn.mulqacc, each on two lanes. Macros that need a register of their own change w19.
.once
.include "machines/interleave_by_masks.s"
.include "machines/otbn-base/limbs.s"

.equ SIGNED_LANES, 0
.equ NATIVE_LANES, 0

.macro bn.addv.8s to, a, b
  bn.add  \to, \a, \b
.endm

.macro bn.subv.8s to, a, b
  bn.sub  \to, \a, \b
.endm

# The macros from here on are those of machines/shifts.s.

.macro slide_left to, x, bits
  slide_right \to, \x, mod(-(\bits), 256)
.endm

.macro slide_right to, x, bits
  bn.rshi \to, \x, \x >> \bits
.endm

.macro shift_left_linearly to, x, bits
  bn.xor  \to, \x, \x
  bn.rshi \to, \x, \to >> 256 - (\bits)
.endm

.macro shift_right to, x, bits, mask
  .ifb \mask
    load_shift_mask whole_result, w19, 32 - (\bits)
    shift_right \to, \x, \bits, whole_result
  .elseif (\bits) % 8 == 0
    bn.and  \to, \mask, \x >> \bits
  .else
    slide_right \to, \x, \bits
    bn.and  \to, \to, \mask
  .endif
.endm

.macro load_shift_mask name, vector, bits
  splat   \name, \vector, low_bits(\bits)
.endm

.macro clear_junk x, field_mask
  bn.and  \x, \x, \field_mask
.endm

.macro scale_lanes to, x, scalar
  .def by_scalar(i) = limb(regno(\scalar), 0)
  limb_products \to, \x, by_scalar
.endm

.macro load_scalar name, vector, value
  .reg \name, \vector
  set_limb \vector, \value
.endm

# The even and the odd lanes are multiplied apart. Changes w16..w19.
.macro multiply_wrapping to, x, constant
  prepare_to_interleave
  bn.and  w17, \constant, even_8s
  bn.and  w18, even_8s, \x >> 32
  bn.and  \to, even_8s, \x
  scale_lanes \to, \to, w17
  scale_lanes w18, w18, w17
  interleave_even 8s, \to, \to, w18
.endm

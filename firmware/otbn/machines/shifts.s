# Shifts and small products of 32-bit lanes. Each is one instruction here. They are told apart for the
# sake of otbn-base, where they cost different amounts (see machines/otbn-base/lanes.s).
.once

# For bits that are zero where they leave their lane, or junk where they would enter the next.
.macro slide_left to, x, bits
  bn.shv.8s \to, \x << \bits
.endm

.macro slide_right to, x, bits
  bn.shv.8s \to, \x >> \bits
.endm

# For a term of a linear sum, whose lanes come right only in the end. `to` must not be `x`.
.macro shift_left_linearly to, x, bits
  bn.shv.8s \to, \x << \bits
.endm

# Fills with zeros. Within a loop, give it a `mask` from load_shift_mask, as wide as the result.
.macro shift_right to, x, bits, mask
  bn.shv.8s \to, \x >> \bits
.endm

.macro load_shift_mask name, vector, bits
.endm

# Before an addition to fields with junk above them.
.macro clear_junk x, field_mask
.endm

# For products that fit their lanes, by a constant from load_scalar.
.macro scale_lanes to, x, scalar
  bn.mulv.8s \to, \x, \scalar
.endm

.macro load_scalar name, vector, value
  splat   \name, \vector, \value
.endm

# For products that are cut to their lanes, by a constant from `splat`.
.macro multiply_wrapping to, x, constant
  bn.mulv.8s \to, \x, \constant
.endm

# Helpers for y and z, which are encoded as Z = GAMMA1 - z.
.once
.include "mldsa/params.s"
.include "lib/streams.s"

.macro load_response_constants
  prepare_to_interleave
  splat   field_mask, w20, low_bits(Z_BITS)
  splat   decode_offset, w21, Q + GAMMA1
.endm

# Stores the coefficient for the field in `z`, below 2q.
.macro store_decoded z, pointer
  bn.and  w31, \z, field_mask
  bn.subv.8s w31, decode_offset, w31
  store   w31, 0(\pointer++)
.endm

.macro begin_norm_check
  splat   margin, w22, BETA
  splat   margins, w23, 2 * BETA + 1
  .reg too_large, w24
  bn.xor  too_large, w0, w0
.endm

# |z| >= GAMMA1 - BETA exactly if Z is within BETA of a multiple of 2 GAMMA1. That also covers a Z
# that has left its range by up to BETA.
.macro check_norm z
  bn.addv.8s w31, \z, margin
  bn.and  w31, w31, field_mask
  bn.subv.8s w31, w31, margins
  bn.or   too_large, too_large, w31
.endm

# arg0 = 0 if every coefficient was in range.
.macro end_norm_check
  shift_right too_large, too_large, 31
  any_set arg0, too_large
.endm

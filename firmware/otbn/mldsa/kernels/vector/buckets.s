# The division at the heart of Decompose (FIPS 204, algorithm 36).
#
# With u = r + GAMMA2 mod q, HighBits(r) is the number of the bucket (n ALPHA, (n + 1) ALPHA] that
# holds u, where u = 0 counts to the first. The wrap at q - 1 then needs no special case.
.once
.include "mldsa/params.s"
.include "mldsa/kernels/vector/common.s"

# Both values of ALPHA are a power of two times a divisor of 2^20 - 1.
.equ RECIPROCAL_BITS, 20
.def power_of_two_in(width) = width & -width
.def reciprocal(width) = low_bits(RECIPROCAL_BITS) / (width / power_of_two_in(width))
.assert reciprocal(ALPHA) * ALPHA == low_bits(RECIPROCAL_BITS) * power_of_two_in(ALPHA)

# A product by this reciprocal is cheaper as a shift and a sum.
.equ SPARSE_RECIPROCAL, (1 << 10) + 1

# Loads w25..w27, and on some machines w10..w15.
.macro load_bucket_constants width
  load_addend half_alpha, w25, GAMMA2
  splat   round_up, w26, power_of_two_in(\width) - 1
  load_shift_mask quotient_mask, w10, 16
  load_shift_mask bucket_mask, w11, 8
  .if reciprocal(\width) != SPARSE_RECIPROCAL
    load_scalar bucket_reciprocal, w27, reciprocal(\width)
  .endif
.endm

# Replaces r by u, and finds its bucket. r must be below 1.2q, and in signed lanes above -q. The
# reciprocal is a hair too small, which puts each bucket's upper end inside it. Changes w24.
.macro find_bucket bucket, r, width
  add_reduced \r, \r, half_alpha
  bn.addv.8s \bucket, \r, round_up
  shift_right \bucket, \bucket, bitlen(power_of_two_in(\width)) - 1, quotient_mask
  .if reciprocal(\width) == SPARSE_RECIPROCAL
    slide_left w24, \bucket, 10
    bn.addv.8s \bucket, \bucket, w24
  .else
    scale_lanes \bucket, \bucket, bucket_reciprocal
  .endif
  shift_right \bucket, \bucket, RECIPROCAL_BITS, bucket_mask
.endm

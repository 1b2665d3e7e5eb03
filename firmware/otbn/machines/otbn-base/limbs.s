# Pseudo-vector arithmetic on the scalar OTBN: a register is four 64-bit limbs, one coefficient each.
#
# One 256-bit addition adds four coefficients, and four bn.mulqacc multiply them, as long as no limb
# carries or borrows. In memory a line holds eight coefficients of 32 bits, which become the limbs of
# an "even" and an "odd" register.
.once
.include "lib/wide.s"

.reg low_limbs, w16                     # masks: limbs 0 and 1,
.reg even_limbs, w17                    # limbs 0 and 2,
.reg low_words, w18                     # and the low 32 bits of each limb

# Sets limb 0 of `to`, through MOD, so that constants take no DMEM. Changes tmp0.
.macro set_limb to, value
  li      tmp0, (\value) & 0xffffffff
  csrw    mod0, tmp0
  li      tmp0, (\value) >> 32
  csrw    mod1, tmp0
  bn.wsrr \to, mod
.endm

.macro set_all_limbs to, value
  set_limb \to, \value
  bn.and  \to, \to, even_limbs >> 128
  bn.or   \to, \to, \to << 64
  bn.or   \to, \to, \to << 128
.endm

.macro load_limb_masks
  bn.xor  low_limbs, w0, w0
  bn.not  low_limbs, low_limbs
  bn.and  low_limbs, low_limbs, low_limbs >> 128
  bn.xor  even_limbs, low_limbs, low_limbs << 64
  bn.xor  low_words, even_limbs, even_limbs << 32
.endm

# `odd` must not be `line`.
#
#   line   | 7 | 6 | 5 | 4 | 3 | 2 | 1 | 0 |
#   even   |     6 |     4 |     2 |     0 |
#   odd    |     7 |     5 |     3 |     1 |
.macro split_words even, odd, line
  bn.and  \odd, low_words, \line >> 32
  bn.and  \even, low_words, \line
.endm

# A "factor" is a function that says, for each limb, which limb to multiply it by.
.def limb(register, index) = 4 * register + index

# ACC = a * factor, limb by limb; with `onto=1`, ACC is added to. If `to` is given, it gets the sum.
.macro limb_products to, a, factor, onto=0
  .for limb_number, 0, 4
    .set other, \factor(limb_number)
    .set writes, 0
    .ifnb \to
      .set writes, limb_number == 3
    .endif
    .if writes
      bn.mulqacc.wo \to, \a\().3, w[other / 4].(other % 4), 192
    .elseif limb_number == 0 && !\onto
      bn.mulqacc.z \a\().0, w[other / 4].(other % 4), 0
    .else
      bn.mulqacc \a\().(limb_number), w[other / 4].(other % 4), 64 * limb_number
    .endif
  .endfor
.endm

# Swaps the bits of `b` under `mask` with those of `a` that lie `distance` higher. Changes w31.
#
#                     a                       b
#   before            | a3 | a2 | a1 | a0 |   | b3 | b2 | b1 | b0 |
#   low_limbs, 128    | b1 | b0 | a1 | a0 |   | b3 | b2 | a3 | a2 |
#   even_limbs, 64    | b2 | a2 | b0 | a0 |   | b3 | a3 | b1 | a1 |
.macro exchange a, b, mask, distance
  bn.xor  w31, \b, \a >> \distance
  bn.and  w31, w31, \mask
  bn.xor  \b, \b, w31
  bn.xor  \a, \a, w31 << \distance
.endm

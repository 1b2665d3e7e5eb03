# The products of the challenge with s1, s2 and t0.
.once
.include "halves.s"
.if SMALL_PRODUCTS
  .include "small_products.s"
.else
  .include "sparse_secrets.s"
.endif

# c t0 does not fit a half, so t0 is split at this bit.
.equ T0_SPLIT, 7

define_unpacker unpack_t0, T0_BITS

# Leaves two biased products, with c t0 = 2^T0_SPLIT first - second, in `product`.
# Changes no argument.
#
# arg1: the packed t0, whose fields are 2^12 - t0.   arg2: its number in the vector.
.text
.func multiply_t0, arithmetic
  .if SMALL_PRODUCTS
    compile_challenge_once
  .endif
  mv      from, arg1
  la      to, product + HALVES_BYTES
  call    unpack_t0

  splat   high_part, w29, both_halves(low_bits(T0_BITS - T0_SPLIT))
  splat   centre, w30, both_halves(1 << (T0_BITS - 1 - T0_SPLIT))
  la      from, product + HALVES_BYTES
  first_operand_line
  loopi   16
    load    w31, 0(from++)
    slide_right w31, w31, T0_SPLIT
    bn.and  w31, w31, high_part
    bn.subv.8s w31, centre, w31
    next_operand_line
  .endloop
  la      to, product
  call    multiply_by_challenge

  splat   low_part, w29, both_halves(low_bits(T0_SPLIT))
  mv      from, to
  first_operand_line
  loopi   16
    load    w31, 0(from++)
    bn.and  w31, w31, low_part
    next_operand_line
  .endloop
  j       multiply_by_challenge
.endfunc

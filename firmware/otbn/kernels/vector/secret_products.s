# The products of the challenge with s1, s2 and t0, which stay packed in the private key.
.once
.include "halves.s"
.include "sparse.s"

# If c s fits a byte, one product serves two polynomials.
.equ PAIRED, BETA < 128
.equ S_PRODUCT_MASK, PAIRED ? 0xff : 0xffff
.equ S_PRODUCT_BIAS, PRODUCT_BIAS & S_PRODUCT_MASK

# c t0 does not fit a half, so t0 is split at this bit.
.equ T0_SPLIT, 7

.macro s_into_operand
  .if PAIRED
    load    w30, 0(to++)
    bn.or   w31, w30, w31 << 8
  .endif
  bn.subv.8s w31, w27, w31
  next_operand_line
.endm

define_unpacker unpack_s, S_BITS
define_unpacker unpack_s_operand, S_BITS, s_into_operand
define_unpacker unpack_t0, T0_BITS

# Leaves c s in `product`, under S_PRODUCT_MASK and with S_PRODUCT_BIAS. The polynomials of a
# vector must come in order. Changes no argument.
#
# arg1: the packed s.   arg2: its number in the vector.
.text
.func multiply_secret, arithmetic
  .if PAIRED
    andi    tmp0, arg2, 1
    bnez    tmp0, .second_of_pair
  .endif
  mv      from, arg1
  .if PAIRED
    la      to, product
    call    unpack_s
    la      to, product
  .endif
  splat   eta, w27, both_halves(PAIRED ? 0x101 * ETA : ETA)
  first_operand_line
  call    unpack_s_operand
  la      to, product
  j       multiply_by_challenge

  .if PAIRED
.second_of_pair:
    la      to, product
    loopi   16
      load    w31, 0(to)
      slide_right w31, w31, 8
      store   w31, 0(to++)
    .endloop
    ret
  .endif
.endfunc

# Leaves two biased products, with c t0 = 2^T0_SPLIT first - second, in `product`.
# Changes no argument.
#
# arg1: the packed t0, whose fields are 2^12 - t0.
.func multiply_t0, arithmetic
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

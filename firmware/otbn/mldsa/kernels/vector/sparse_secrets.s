# The products of the challenge with s1 and s2, which stay packed in the private key.
.once
.include "mldsa/params.s"
.include "lib/halves.s"
.include "mldsa/kernels/vector/sparse.s"

# If c s fits a byte, one product serves two polynomials.
.equ PAIRED, BETA < 128
.equ S_PRODUCT_MASK, PAIRED ? 0xff : 0xffff
.equ S_PRODUCT_BIAS, PRODUCT_BIAS & S_PRODUCT_MASK

.macro secrets_workspace
.endm

.macro prepare_signing_key
.endm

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

# Leaves c s in `product`, under S_PRODUCT_MASK and with S_PRODUCT_BIAS. The polynomials of a
# vector must come in order. The arguments keep their values.
#
# arg1: the packed s.   arg2: its number in the vector.
# Changes tmp0..tmp1, x6..x8, w0..w31.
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

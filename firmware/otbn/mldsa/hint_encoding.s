# HintBitPack (FIPS 204, algorithm 20), on the hints of an accepted signature, which are public.
.once

# Writes the byte `value` at `address`, where there is a zero. Changes tmp0..tmp2.
.macro put_byte value, address
  slli    tmp0, \address, 3
  sll     tmp1, \value, tmp0
  andi    tmp0, \address, -4
  lw      tmp2, 0(tmp0)
  or      tmp2, tmp2, tmp1
  sw      tmp2, 0(tmp0)
.endm

# Turns bitmaps into the hints of a signature.
#
# arg0: K bitmaps of one line, with at most OMEGA bits set in all.
# arg1: the OMEGA + K bytes to write, which must be zero.
# Changes tmp0..tmp2, arg0, arg2..arg3, x6..x9, x15..x19.
.text
.func encode_hints, packing
  .reg bitmap, arg0
  .reg first, arg1
  .reg next, x6
  .reg row_end, x7
  .reg bits, x8
  .reg lowest, x9
  .reg word_start, arg2
  .reg position, arg3

  # x[15 + b] has a one in each position whose number has bit b set.
  .for b, 0, 5
    li      x[15 + b], (0xffffffff / ((1 << (1 << b)) + 1)) << (1 << b)
  .endfor
  mv      next, first
  addi    row_end, first, OMEGA
  loopi   K
    li      word_start, 0
    loopi   LINE / 4
      lw      bits, 0(bitmap)
      beqz    bits, .word_done
.next_bit:
      # Takes out the lowest one, and finds its position a bit at a time.
      sub     lowest, x0, bits
      and     lowest, lowest, bits
      xor     bits, bits, lowest
      mv      position, word_start
      .for b, 0, 5
        and     tmp0, lowest, x[15 + b]
        beqz    tmp0, 1f
        ori     position, position, 1 << b
1:
      .endfor
      put_byte position, next
      addi    next, next, 1
      bnez    bits, .next_bit
.word_done:
      addi    bitmap, bitmap, 4
      addi    word_start, word_start, 32
    .endloop
    sub     position, next, first
    put_byte position, row_end
    addi    row_end, row_end, 1
  .endloop
  ret
.endfunc

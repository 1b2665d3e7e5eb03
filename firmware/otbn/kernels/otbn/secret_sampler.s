# RejBoundedPoly (FIPS 204, algorithm 31), from the hash straight to the private key's encoding.
#
# Which nibbles are rejected is public, and is all that steers this code. Each line of nibbles is
# tested and compacted within its lanes, and the lanes' survivors are then joined word by word.
.once
.include "common.s"

.equ NIBBLE_LIMIT, ETA == 2 ? 15 : 9
.def each_nibble(x) = x * 0x11111111

# The layout of `sampler_workspace`.
.equ SAMPLER_BLOCK, 0
.equ SAMPLER_SURVIVORS, SAMPLER_BLOCK + lines(HASH_BLOCK_BYTES) * LINE
.equ SAMPLER_WIDTHS, SAMPLER_SURVIVORS + LINE
.equ SAMPLER_NIBBLES, SAMPLER_WIDTHS + LINE
.equ SAMPLER_WORKSPACE_BYTES, SAMPLER_NIBBLES + (4 + 1) * LINE

.reg sampler, x6
.reg block_line, x7
.reg nibble_cursor, x8
.reg open_word, x9                      # the nibbles that do not yet fill a word
.reg open_bits, x15

# Sets each nibble of `to` to 1 where that of `x` is at least `bound`, else to 0. `gap` holds what
# takes `bound` to the next multiple of 8.
.macro nibbles_at_least to, x, bound, gap
  bn.and  \to, \x, sevens
  bn.addv.8s \to, \to, \gap
  .if (\bound) > 8
    bn.and  \to, \to, \x
  .else
    bn.or   \to, \to, \x
  .endif
  bn.shv.8s \to, \to >> 3
  bn.and  \to, \to, ones
.endm

# Turns each nibble that is 1 into 15. Changes w4.
.macro widen flags
  bn.shv.8s w4, \flags << 4
  bn.subv.8s \flags, w4, \flags
.endm

# Moves the bits of `x` that `mask` selects down by `distance`. Changes w4.
.macro move_down x, mask, distance
  bn.and  w4, \x, \mask
  bn.xor  \x, \x, w4
  bn.shv.8s w4, w4 >> \distance
  bn.or   \x, \x, w4
.endm

# Samples a polynomial from the finished hash, and writes S_BYTES at arg0.
.text
.func sample_secret, sampling
  .reg encoded, x16
  .reg nibbles_end, x17
  .reg lines_left, x18
  mv      encoded, arg0
  splat   ones, w8, each_nibble(1)
  splat   sevens, w9, each_nibble(7)
  splat   limit_gap, w10, each_nibble(16 - NIBBLE_LIMIT)
  la      sampler, sampler_workspace
  addi    nibble_cursor, sampler, SAMPLER_NIBBLES
  addi    nibbles_end, nibble_cursor, 4 * LINE
  li      open_word, 0
  li      open_bits, 0

.next_block:
  mv      arg0, sampler
  call    hash_squeeze_block
  mv      block_line, sampler
  li      lines_left, HASH_BLOCK_BYTES / LINE
  li      arg0, LINE / 4
.next_line:
  call    compact_line
  call    append_survivors
  sub     tmp0, nibble_cursor, nibbles_end
  srli    tmp0, tmp0, 31
  beqz    tmp0, .full
  beqz    lines_left, .next_block
  addi    lines_left, lines_left, -1
  bnez    lines_left, .next_line
  li      arg0, HASH_BLOCK_BYTES % LINE / 4
  j       .next_line

.full:
  .if ETA == 4
    # The field ETA - s is the nibble itself.
    .for line, 0, 4
      load    w31, SAMPLER_NIBBLES + line * LINE(sampler)
      store   w31, line * LINE(encoded)
    .endfor
  .else
    # The field is the nibble modulo 5, in three bits.
    splat   five_gap, w11, each_nibble(8 - 5)
    splat   ten_gap, w12, each_nibble(16 - 10)
    splat   odd_nibbles, w13, 0xf0f0f0f0
    splat   odd_bytes, w14, 0xff00ff00
    splat   high_half, w15, 0xffff0000
    .for line, 0, 4
      .reg fields, w[28 + line]
      load    fields, SAMPLER_NIBBLES + line * LINE(sampler)
      nibbles_at_least w0, fields, 5, five_gap
      nibbles_at_least w1, fields, 10, ten_gap
      bn.addv.8s w0, w0, w1
      bn.subv.8s fields, fields, w0
      bn.shv.8s w0, w0 << 2
      bn.subv.8s fields, fields, w0
      move_down fields, odd_nibbles, 1
      move_down fields, odd_bytes, 2
      move_down fields, high_half, 4
    .endfor
    .for line, 0, 3
      bn.pack w[28 + line], w[29 + line], w[28 + line], 64 * (line + 1)
      store   w[28 + line], line * LINE(encoded)
    .endfor
  .endif
  ret

# Stores each lane's accepted nibbles at its low end, and how many bits were rejected.
compact_line:
  .reg nibbles, w31
  .reg rejected, w0
  .reg distances, w30                   # how many nibbles below each one are rejected
  load    nibbles, 0(block_line++)
  nibbles_at_least rejected, nibbles, NIBBLE_LIMIT, limit_gap
  .declassify sampler, rejected
  bn.mulv.8s distances, rejected, ones
  bn.shv.8s w29, distances >> 28
  bn.shv.8s w29, w29 << 2
  store   w29, SAMPLER_WIDTHS(sampler)
  widen   rejected
  bn.not  rejected, rejected
  bn.and  nibbles, nibbles, rejected
  bn.and  distances, distances, rejected
  # Short moves go first, so that no two nibbles ever meet.
  .for bit, 0, 3
    bn.shv.8s w0, distances >> bit
    bn.and  w0, w0, ones
    widen   w0
    move_down nibbles, w0, 4 << bit
    .if bit < 2
      move_down distances, w0, 4 << bit
    .endif
  .endfor
  store   nibbles, SAMPLER_SURVIVORS(sampler)
  ret
.endfunc

# Appends the survivors of the first arg0 lanes.
.func append_survivors, sampling
  .reg lane, tmp1
  .reg survivors, tmp2
  .reg missing, tmp3
  mv      lane, sampler
  loop    arg0
    lw      survivors, SAMPLER_SURVIVORS(lane)
    lw      missing, SAMPLER_WIDTHS(lane)
    sll     tmp0, survivors, open_bits
    or      open_word, open_word, tmp0
    sw      open_word, 0(nibble_cursor)
    # All ones if the word is still not full.
    sub     missing, open_bits, missing
    srai    arg1, missing, 31
    xori    tmp0, open_bits, 31
    srli    survivors, survivors, 1
    srl     survivors, survivors, tmp0
    and     open_word, open_word, arg1
    or      open_word, open_word, survivors
    andi    open_bits, missing, 31
    andi    arg1, arg1, -4
    addi    arg1, arg1, 4
    add     nibble_cursor, nibble_cursor, arg1
    addi    lane, lane, 4
  .endloop
  ret
.endfunc

# A row of the matrix A times a vector, with SHAKE128 and RejNTTPoly (FIPS 204, algorithm 30).
#
# An entry stays packed as SHAKE128 gives it, eight candidates of 24 bits to a line. Four entries
# in five have no candidate to reject, and cost only an addition for each line to find that out.
.once
.include "mldsa/params.s"
.include "machines/otbn-pq/transforms.s"
.include "hash/pq/keccak.s"

.equ SHAKE128_LANES, 21
.equ BLOCK_GROUPS, SHAKE128_LANES / 3
.equ ENTRY_BLOCKS, 5

# An entry's spare candidates lie where the next entry will go.
.equ ENTRIES_BYTES, L * POLY_BYTES + BLOCK_GROUPS * LINE

variable matrix_row_number, LINE, LINE

.reg candidate_bits, w10                # the low 23 bits of each field
.reg bias, w11                          # makes a rejected candidate carry into its top bit
.reg top_bits, w12
.reg carries, w13
.reg nonce, w14                         # the column, the row and SHAKE's first padding
.reg entry, x6
.reg filled, x7                         # where the next group of candidates goes

# Starts a pass over the matrix of `rho`.
# Changes arg0..arg1, w31.
.text
.func open_matrix, sampling
  la      arg0, matrix_row_number
  li      arg1, 1
  j       clear_lines
.endfunc

# Ends the pass. Its hashes lived in registers, so nothing is left to do.
# Changes nothing.
.func close_matrix, sampling
  ret
.endfunc

# Samples the next row of the matrix, and multiplies it by a vector.
#
# arg0: receives the next row of A times the vector, transformed, over R and below L q.
# arg1: L transformed polynomials.
# Changes tmp0..tmp1, arg0..arg1, x6..x9, w0..w31.
.func matrix_row, sampling
  fill_fields candidate_bits, w10, (1 << 23) - 1, 24, 8
  fill_fields bias, w11, (1 << 23) - CANDIDATE_LIMIT, 24, 8
  fill_fields top_bits, w12, 1 << 23, 24, 8
  fill_fields nonce, w14, SHAKE_PADDING << 16, 32, 1
  load    w31, matrix_row_number(x0)
  bn.or   nonce, nonce, w31 << 8
  bn.addi w31, w31, 1
  store   w31, matrix_row_number(x0)

  la      entry, entries
  loopi   L
    call    sample_entry
    bn.addi nonce, nonce, 1
    addi    entry, entry, POLY_BYTES
  .endloop
  j       multiply_entries
.endfunc

# Leaves the 256 coefficients of one entry at `entry`, packed.
# Changes tmp0..tmp1, x7..x9, w0..w9, w13, w15..w31.
.func sample_entry, sampling
  load    w[PLANE], rho(x0)
  bn.mov  w[FIFTH], nonce
  bn.xor  carries, carries, carries
  .for y, 1, 5
    bn.mov  w[PLANE + y], carries
    bn.mov  w[FIFTH + y], carries
  .endfor
  mark_last_block SHAKE128_LANES, carries, w31

  mv      filled, entry
  li      tmp1, ENTRY_BLOCKS
  call    squeeze_candidates
  bn.and  carries, carries, top_bits
  read_zero_flag tmp0
  beqz    tmp0, drop_rejected
  ret
.endfunc

# Appends tmp1 blocks at `filled`.
# Changes tmp0, x7, w0..w9, w13, w16..w27, w31.
.func squeeze_candidates, sampling
  loop    tmp1
    call    keccak_f
    .for lane, 0, SHAKE128_LANES, 3
      .if lane % 5 <= 1
        bn.and  w31, candidate_bits, w[PLANE + lane / 5] >> 64 * (lane % 5)
      .else
        gather_lanes w31, lane, 3
        bn.and  w31, w31, candidate_bits
      .endif
      store   w31, 0(filled++)
      bn.add  w31, w31, bias
      bn.or   carries, carries, w31
    .endfor
  .endloop
  ret
.endfunc

# Finds each rejected candidate among the entry's first 256, and moves all later ones down.
# Changes tmp0..tmp1, x7..x9, w0..w9, w13, w15..w31.
.func drop_rejected, sampling
  .reg group, w28
  .reg moved, w29
  .reg next, w30
  .reg kept, w31                        # the fields of `group` below the first rejected one
  .reg cursor, x8
  .reg spares, x9
  .reg later, tmp1

  # Moving a group leaves junk above its eight fields, which this keeps out of them.
  fill_fields other_fields, w15, (1 << 23) - 1, 24, 7
  mv      cursor, entry
  li      spares, 8 * BLOCK_GROUPS * ENTRY_BLOCKS - 256
  loopi   POLY_BYTES / LINE
.check:
    load    group, 0(cursor)
    bn.add  kept, group, bias
    bn.and  kept, kept, top_bits
    read_zero_flag tmp0
    beqz    tmp0, .drop
    addi    cursor, cursor, LINE
  .endloop
  ret

.drop:
  beqz    spares, .refill
  addi    spares, spares, -1
  bn.subi moved, kept, 1
  bn.xor  moved, moved, kept
  bn.and  kept, moved, moved >> 24

  sub     tmp0, filled, cursor
  srli    tmp0, tmp0, 5
  addi    tmp0, tmp0, -1
  mv      later, cursor
  bn.and  moved, other_fields, group >> 24
  loop    tmp0
    load    next, LINE(later)
    bn.or   moved, moved, next << 168
    store   moved, 0(later++)
    bn.and  moved, other_fields, next >> 24
  .endloop
  store   moved, 0(later)
  load    moved, 0(cursor)
  bn.xor  group, group, moved
  bn.and  group, group, kept
  bn.xor  group, group, moved
  store   group, 0(cursor)
  j       .check

.refill:
  addi    filled, entry, POLY_BYTES
  li      tmp1, 1
  call    squeeze_candidates
  li      spares, 8 * BLOCK_GROUPS
  j       .check
.endfunc

# Multiplies the L `entries` by the vector at arg1, and writes their sum at arg0.
# Byte shifts are free, and each puts two candidates on word boundaries: c in word 0, c + 4 in 3.
#
#   candidates   |               777666555444333222111000|
#   c = 0        |    |    |    |    | 444|    |    | 000|
#   c = 1        |    |    |    |    | 555|    |    | 111|
#
# Changes tmp0, arg0..arg1, x6, w0..w3, w10, w28..w31.
.func multiply_entries, arithmetic
  .reg sum, w28
  .reg candidates, w29
  .reg factors, w30
  fill_fields word_bits, w10, (1 << 23) - 1
  la      entry, entries
  loopi   POLY_BYTES / LINE
    .for column, 0, L
      load    candidates, column * POLY_BYTES(entry)
      load    factors, column * POLY_BYTES(arg1)
      .for c, 0, 4
        bn.and  w[c], word_bits, candidates >> 24 * c
      .endfor
      .for c, 0, 8
        pq.mul  w[column ? 31 : regno(sum)].c, w[c % 4].c / 4 * 3, factors.c
      .endfor
      .if column
        bn.add  sum, sum, w31
      .endif
    .endfor
    store   sum, 0(arg0++)
    addi    entry, entry, LINE
    addi    arg1, arg1, LINE
  .endloop
  ret
.endfunc

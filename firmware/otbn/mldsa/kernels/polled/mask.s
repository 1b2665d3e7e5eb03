# ExpandMask (FIPS 204, algorithm 34) for one polynomial.
.once
.include "mldsa/kernels/vector/response.s"

.equ BLOCK_WORDS, HASH_BLOCK_BYTES / 8

# Reads a polynomial of y from the finished hash. Each block is unpacked while the next is computed.
#
# arg0: receives y, below 2q.   arg1: receives its Z_BYTES of encoding.
# Changes tmp0..tmp2, arg0..arg1, arg4, x6, w0..w5, w20..w21, w27..w31.
.text
.func sample_mask, sampling
  .reg even_y, w4
  .reg odd_y, w5
  .reg line, w27
  .reg line_index, tmp1
  .reg unread, x6
  load_response_constants
  li      line_index, regno(line)
  mv      unread, arg1
  begin_streams

  .for first_word, 0, 4 * Z_BITS, BLOCK_WORDS
    .set end_word, min(first_word + BLOCK_WORDS, 4 * Z_BITS)
    kmac_await KMAC_RSP_VALID
    .if first_word % 4
      kmac_shift_in line, 4 - first_word % 4
      bn.sid  line_index, 0(arg1++)
    .endif
    .set whole_lines, end_word / 4 - (first_word + 3) / 4
    .if whole_lines
      li      tmp2, whole_lines
      call    .read_lines
    .endif
    kmac_shift_in line, end_word % 4
    .rept (256 * (end_word / 4) - bits_taken) / (16 * Z_BITS)
      take_quarters Z_BITS, unread
      call    .group
    .endr
  .endfor
  ret

.read_lines:
  loop    tmp2
    kmac_read_words line, 4
    bn.sid  line_index, 0(arg1++)
  .endloop
  ret

.group:
  spread_quarters even_y, odd_y, Z_BITS
  store_decoded even_y, arg0
  store_decoded odd_y, arg0
  ret
.endfunc

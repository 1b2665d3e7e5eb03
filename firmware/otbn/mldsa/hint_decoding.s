# HintBitUnpack (FIPS 204, algorithm 21), with all of its checks.
.once

.equ HINT_WORDS, (OMEGA + K + 3) / 4
.equ HINT_LIST_BYTES, 16 * HINT_WORDS
.equ HINT_ROW_ENDS, 4 * OMEGA           # where the K running counts are in the list

# Unpacks the hints of a signature, and checks their encoding.
#
# arg0: the OMEGA + K encoded bytes.
# arg1: receives each of them as a word, in HINT_LIST_BYTES.
# Returns arg0 = 0 if they are the one valid encoding of a set of hints.
# Changes tmp0..tmp2, arg0, arg2..arg3, x6..x9.
.text
.func decode_hints, packing
  .reg list, arg1
  .reg cursor, x6
  .reg row_end, x7
  .reg used, x8                         # positions in the rows so far
  .reg room, x9                         # OMEGA - used
  .reg previous, arg2
  .reg ordered, arg3                    # negative as long as every row has been ascending

  mv      cursor, list
  loopi   HINT_WORDS
    lw      tmp0, 0(arg0)
    .for byte, 0, 3
      andi    tmp1, tmp0, 0xff
      sw      tmp1, 4 * byte(cursor)
      srli    tmp0, tmp0, 8
    .endfor
    sw      tmp0, 12(cursor)
    addi    arg0, arg0, 4
    addi    cursor, cursor, 16
  .endloop

  # The counts must not fall or pass OMEGA. They are checked first, as they size the loops below.
  addi    row_end, list, HINT_ROW_ENDS
  li      used, 0
  li      arg0, 0
  .for row, 0, K
    lw      tmp0, 4 * row(row_end)
    sub     tmp1, tmp0, used
    or      arg0, arg0, tmp1
    mv      used, tmp0
  .endfor
  li      room, OMEGA
  sub     room, room, used
  or      arg0, arg0, room
  srli    arg0, arg0, 31
  bnez    arg0, .done

  mv      cursor, list
  li      used, 0
  li      ordered, -1
  loopi   K
    lw      tmp0, 0(row_end)
    sub     tmp1, tmp0, used
    mv      used, tmp0
    beqz    tmp1, .row_done
    li      previous, -1
    loop    tmp1
      lw      tmp0, 0(cursor)
      sub     tmp2, previous, tmp0
      and     ordered, ordered, tmp2
      mv      previous, tmp0
      addi    cursor, cursor, 4
    .endloop
.row_done:
    addi    row_end, row_end, 4
  .endloop
  srli    arg0, ordered, 31
  xori    arg0, arg0, 1

  # Unused positions must be zero.
  beqz    room, .done
  loop    room
    lw      tmp0, 0(cursor)
    or      arg0, arg0, tmp0
    addi    cursor, cursor, 4
  .endloop
.done:
  ret
.endfunc

# RejNTTPoly (FIPS 204, algorithm 30) on whole vectors. Everything here is public.
#
# A block of SHAKE128 is seven vectors of candidates, and only one candidate in a thousand is
# rejected. So a block is read into the "window" w1..w7, behind the vector w0 that the last block
# left over, and w0..w6 are tested at once. A rejected candidate is deleted by moving all later
# ones down a lane; w7 supplies the one that is then missing, and is topped up with a filler that
# the next window will reject in its turn.
#
# An entry of the matrix takes five windows: w1..w6, three times w0..w6, and w2..w6. The routines
# change only those, w7, w30, w31, tmp0..tmp2 and `off_block`, and need load_candidate_constants.
.once
.include "common.s"

# Tests lower this, to make rejections common.
.ifndef CANDIDATE_LIMIT
  .equ CANDIDATE_LIMIT, Q
.endif

.reg spare, w7
.reg largest_candidate, w28
.reg filler, w29                        # also the mask for a candidate's 23 bits
.reg off_block, x19                     # nonzero once reads no longer line up with blocks

variable entry_nonce, LINE, LINE        # column + 256 * row of the entry being hashed

.macro load_candidate_constants
  splat   largest_candidate, w28, CANDIDATE_LIMIT - 1
  splat   filler, w29, low_bits(23)
.endm

.macro read_candidates vector
  kmac_read_words \vector, 3
  bn.unpk \vector, \vector, \vector, 0
  bn.and  \vector, \vector, filler
.endm

# Starts to hash the entry whose nonce is in tmp2, unless that is past the last.
.text
.func open_entry, shake
  li      tmp0, K << 8
  beq     tmp2, tmp0, .done
  sw      tmp2, entry_nonce(x0)
  kmac_begin KMAC_SHAKE128
  load    scratch0, rho(x0)
  li      tmp1, KMAC_SEND
  bn.wsrw kmac_data_s0, scratch0
  csrw    kmac_ctrl, tmp1
  load    scratch0, entry_nonce(x0)
  li      tmp2, 0b11
  kmac_await KMAC_READY
  bn.wsrw kmac_data_s0, scratch0
  csrw    kmac_strb, tmp2
  csrw    kmac_ctrl, tmp1
  kmac_await KMAC_READY
  kmac_command KMAC_PROCESS
.done:
  ret
.endfunc

# The first window of an entry.
.func sample_first, sampling
  li      off_block, 0
  bn.xor  spare, spare, spare
  j       sample_next
.endfunc

# The second, third or fourth.
.func sample_next, sampling
  bn.mov  w0, spare
  bnez    off_block, .slowly
  kmac_await KMAC_RSP_VALID
  .for v, 1, 8
    read_candidates w[v]
  .endfor
  j       accept_window
.slowly:
  li      tmp2, 1
  j       read_window_slowly
.endfunc

# The last. The next entry's hash starts as soon as this one is known to be complete.
.func sample_last, sampling
  bn.mov  w2, spare
  bnez    off_block, .slowly
  kmac_await KMAC_RSP_VALID
  .for v, 3, 7
    read_candidates w[v]
  .endfor
  bn.mov  spare, filler
  call    accept_window
.accepted:
  kmac_end
  lw      tmp2, entry_nonce(x0)
  addi    tmp2, tmp2, 1
  andi    tmp0, tmp2, 0xff
  li      tmp1, L
  bne     tmp0, tmp1, open_entry
  addi    tmp2, tmp2, 256 - L
  j       open_entry
.slowly:
  li      tmp2, 3
  call    read_window_slowly
  j       .accepted
.endfunc

# Deletes rejected candidates until w0..w6 have none.
.func accept_window, sampling
  .reg rejected, scratch0
  .reg moving, scratch1
  bn.subv.8s rejected, largest_candidate, w0
  .for v, 1, 7
    bn.subv.8s moving, largest_candidate, w[v]
    bn.or   rejected, rejected, moving
  .endfor
  bn.shv.8s rejected, rejected >> 31
  bn.addi rejected, rejected, 0
  csrr    tmp0, fg0
  andi    tmp0, tmp0, FLAG_Z
  beqz    tmp0, .delete
.accepted:
  ret

.delete:
  bn.cmp  spare, filler
  csrr    tmp0, fg0
  andi    tmp0, tmp0, FLAG_Z
  beqz    tmp0, .have_spare
  call    refill_spare
.have_spare:
  # As one long number, r | -r has ones from the first rejected lane up.
  csrw    fg0, x0
  .for v, 0, 7
    bn.subv.8s rejected, largest_candidate, w[v]
    bn.shv.8s rejected, rejected >> 31
    bn.xor  moving, moving, moving
    bn.subb moving, moving, rejected
    bn.or   moving, moving, rejected
    bn.rshi rejected, w[v + 1], w[v] >> 32
    bn.xor  rejected, rejected, w[v]
    bn.and  rejected, rejected, moving
    bn.xor  w[v], w[v], rejected
  .endfor
  bn.rshi spare, filler, spare >> 32
  j       accept_window
.endfunc

# Reads one vector, wherever in a block it is.
.func refill_spare, sampling
  li      off_block, 1
  kmac_await_sound_output
  read_candidates spare
  ret
.endfunc

# Reads w[tmp2]..w7 one by one. It takes nine rejections in one entry to get here.
.func read_window_slowly, sampling
  li      tmp1, regno(spare)
.next:
  call    refill_spare
  beq     tmp2, tmp1, accept_window
  bn.movr tmp2++, tmp1
  j       .next
.endfunc

# The message representative mu = H(tr || M'), for signing and verification.
.once

.globl message_bytes, mu
variable message_bytes
variable mu, MU_BYTES, LINE

# Leaves mu as it is if the host has supplied it. Expects `tr` and `message`, and jumps to
# `finish` if the message is longer than its buffer.
# Changes tmp0..tmp3, arg0..arg1, arg4, w0..w14, w16..w31.
.text
.func hash_message, shake
  lw      tmp1, message_bytes(x0)
  li      tmp0, EXTERNAL_MU
  beq     tmp1, tmp0, .done
  li      tmp0, MESSAGE_CAPACITY
  sub     tmp0, tmp0, tmp1
  or      tmp0, tmp0, tmp1
  srli    tmp0, tmp0, 31
  bnez    tmp0, .too_long

  call    hash_open
  absorb  tr, TR_BYTES
  la      arg0, message
  lw      arg1, message_bytes(x0)
  call    hash_absorb
  digest  mu, MU_BYTES
.done:
  ret

.too_long:
  li      arg0, STATUS_MESSAGE_TOO_LONG
  j       finish
.endfunc

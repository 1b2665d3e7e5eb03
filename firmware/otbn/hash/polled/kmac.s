# OpenTitan's polled KMAC interface: its registers, and the steps of its protocol as macros.
#
# Real hardware's latencies differ from any model's, so nothing here counts cycles: firmware
# polls before each command, each line of a message and each block of output. The one timing it
# relies on is that the next word of a block is readable two cycles after the last.
.once
.include "conventions.s"

.equ KMAC_READY, 1                      # kmac_status
.equ KMAC_RSP_VALID, 2
.equ KMAC_ERRORS, 4 + 8 + 16            # they stay set until the session is closed

.equ KMAC_START, 1                      # kmac_ctrl
.equ KMAC_SEND, 2
.equ KMAC_PROCESS, 4
.equ KMAC_DONE, 8
.equ KMAC_CLOSE, 16

# kmac_cfg: SHAKE with unlimited output, and the complement of those six bits.
.def kmac_shake_bits(strength) = 1 + (strength << 1) + (1 << 4)
.def kmac_shake(strength) = kmac_shake_bits(strength) + ((63 - kmac_shake_bits(strength)) << 16)
.equ KMAC_SHAKE128, kmac_shake(0)
.equ KMAC_SHAKE256, kmac_shake(2)

# The two wide registers that these macros change. Kernels use them as scratch too, and keep
# their numbers in GPRs for good (see wide.s).
.reg scratch0, w30
.reg scratch1, w31
.reg scratch0_index, x22

# Every macro below changes tmp0.

.macro kmac_await bit
.kmac_poll\@:
  csrr    tmp0, kmac_status
  andi    tmp0, tmp0, \bit
  beqz    tmp0, .kmac_poll\@
.endm

# Waits for output. On an error it leaves through hash_close, which then finds the same error and
# never returns. For loops that run until the output suits them.
.macro kmac_await_sound_output
  kmac_await KMAC_RSP_VALID
  csrr    tmp0, kmac_status
  andi    tmp0, tmp0, KMAC_ERRORS
  beqz    tmp0, .kmac_sound\@
  j       hash_close
.kmac_sound\@:
.endm

.macro kmac_command command
  li      tmp0, \command
  csrw    kmac_ctrl, tmp0
.endm

# Starts a session, and waits until it takes a whole line, unmasked. Changes tmp1.
.macro kmac_begin config
  kmac_await KMAC_READY
  li      tmp0, \config
  csrw    kmac_cfg, tmp0
  kmac_command KMAC_START
  bn.xor  scratch1, scratch1, scratch1
  li      tmp1, -1
  kmac_await KMAC_READY
  bn.wsrw kmac_data_s1, scratch1
  csrw    kmac_strb, tmp1
.endm

# Ends a session that is giving output. Jumps to `hash_failed` if any error was raised in it.
.macro kmac_end
  kmac_command KMAC_DONE
  li      tmp1, KMAC_CLOSE
  kmac_await KMAC_RSP_VALID
  csrr    tmp0, kmac_status
  csrw    kmac_ctrl, tmp1
  andi    tmp0, tmp0, KMAC_ERRORS
  bnez    tmp0, hash_failed
.endm

# Reads `count` output words, at most four, into the low end of `to`. The shares are zero above
# their low word, as a session always leaves them.
.macro kmac_read_words to, count
  bn.wsrr \to, kmac_data_s0
  bn.wsrr scratch1, kmac_data_s1
  bn.xor  \to, \to, scratch1
  .for kmac_word, 1, \count
    bn.wsrr scratch0, kmac_data_s0
    bn.wsrr scratch1, kmac_data_s1
    bn.xor  \to, \to, scratch0 << 64 * kmac_word
    bn.xor  \to, \to, scratch1 << 64 * kmac_word
  .endfor
.endm

# Shifts `count` output words into the top of `to`.
.macro kmac_shift_in to, count
  .if (\count) > 1
    loopi   \count
      kmac_shift_in \to, 1
    .endloop
  .elseif (\count) == 1
    bn.wsrr scratch0, kmac_data_s0
    bn.wsrr scratch1, kmac_data_s1
    bn.xor  scratch0, scratch0, scratch1
    bn.rshi \to, scratch0, \to >> 64
  .endif
.endm

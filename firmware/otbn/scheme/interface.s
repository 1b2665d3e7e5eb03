# What the three images share with the host, and how they lay out DMEM.
#
# The host writes byte strings padded with zeros to whole lines, starts the image, and reads
# `status` before any result.
.once
.include "params.s"

.equ STATUS_OK, 0x600d                  # done; for verification, the signature is valid
.equ STATUS_INVALID, 0xbad1
.equ STATUS_OUT_OF_ATTEMPTS, 0xbad2
.equ STATUS_HASH_ERROR, 0xbad3
.equ STATUS_MESSAGE_TOO_LONG, 0xbad4

.equ MESSAGE_CAPACITY, 2048
.equ EXTERNAL_MU, -1                    # in `message_bytes`: the host has written `mu` itself

.globl status
variable status

# A buffer that the host reads or writes.
.macro shared name, bytes
  .bss
  .globl \name
  .buffer \name, \bytes
  .balign LINE
.endm

# The signature starts wherever puts z at the start of a line.
.macro shared_signature
  .bss
  .balign LINE
  .zero mod(-SIG_Z, LINE)
  .globl signature
  .buffer signature, SIG_BYTES, 4
  .balign LINE
.endm

# Private buffers grow down from the top of DMEM, and may spill from the scratchpad into the
# part that the host sees. `workspace_floor` is their lowest address so far.
.macro begin_workspace
  .assert DMEM_BYTES % LINE == 0, "DMEM_BYTES must be a multiple of 32"
  .set workspace_floor, DMEM_BYTES
.endm

.macro workspace name, bytes
  .set workspace_floor, workspace_floor - lines(\bytes) * LINE
  .alias \name, workspace_floor, \bytes
.endm

.macro end_workspace
  .assert _dmem_bss_end <= workspace_floor, "the workspace does not fit in DMEM"
.endm

# Changes every scratch register.
.macro clear address, bytes
  la      arg0, \address
  li      arg1, lines(\bytes)
  call    clear_lines
.endm

# Copies whole words. Changes tmp0..tmp2.
.macro copy_words to, from, bytes
  la      tmp0, \from
  la      tmp1, \to
  loopi   (\bytes) / 4
    lw      tmp2, 0(tmp0)
    sw      tmp2, 0(tmp1)
    addi    tmp0, tmp0, 4
    addi    tmp1, tmp1, 4
  .endloop
.endm

# Adds bytes to the open hash. Only the last piece of a message may end within a line.
.macro absorb address, bytes
  la      arg0, \address
  li      arg1, \bytes
  call    hash_absorb
.endm

# Ends the open hash and writes its first bytes, in whole lines, at most four.
.macro digest address, bytes
  call    hash_finish
  la      arg0, \address
  li      arg1, lines(\bytes)
  call    hash_squeeze
  call    hash_close
.endm

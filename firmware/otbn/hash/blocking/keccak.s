# The blocking KMAC port: its commands, and the steps of a hash as macros.
#
# A hash is keccak_begin, writes of keccak_msg, at least one read of keccak_digest, and keccak_end.
# A read gives the next line of output. It takes 2 cycles, and 101 more if it starts a block;
# nothing runs under a permutation.
.once
.include "lib/conventions.s"

.equ KECCAK_SHAKE128, 0x1d
.equ KECCAK_SHAKE256, 0x5d
.equ KECCAK_END, 0x16

# Every macro below changes tmp0.

.macro keccak_begin function
  li      tmp0, \function
  csrw    keccak_cmd, tmp0
.endm

# Absorbs the low bytes of a wide register.
.macro keccak_absorb_part from, bytes
  li      tmp0, \bytes
  csrw    keccak_write_len, tmp0
  bn.wsrw keccak_msg, \from
.endm

.macro keccak_end
  li      tmp0, KECCAK_END
  csrw    keccak_cmd, tmp0
.endm

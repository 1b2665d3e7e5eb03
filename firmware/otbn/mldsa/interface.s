# What ML-DSA's three images share with the host, beyond lib/image.s.
.once
.include "lib/image.s"
.include "mldsa/params.s"

.equ MESSAGE_CAPACITY, 2048
.equ EXTERNAL_MU, -1                    # in `message_bytes`: the host has written `mu` itself

# The signature starts wherever puts z at the start of a line.
.macro shared_signature
  .bss
  .balign LINE
  .zero mod(-SIG_Z, LINE)
  .globl signature
  .buffer signature, SIG_BYTES, 4
  .balign LINE
.endm

; The files that secure_boot.c checks.

.macro embed name, file
    .global \name, \name\()_end
\name:
    .incbin "\file"
\name\()_end:
.endm

    .section .progmem.payload, "a", @progbits
    embed   public_key, key.pub
    embed   signature, image.sig
    embed   image, image.bin
    .balign 2

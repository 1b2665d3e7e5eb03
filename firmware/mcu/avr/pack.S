; Bit packing, with one loop for every width. Only the width steers a branch.
;
; The multiplier does the shifting: POWER is 2^n, for the n < 8 bits that are left over from the last field.

#include "abi.inc"

; Sets \power to 2^(\bits mod 8). Uses r0.
.macro power_of_two power, bits
    mov     r0, \bits
    ldi     \power, 1
    sbrc    r0, 1
    ldi     \power, 4
    sbrc    r0, 0
    lsl     \power
    sbrc    r0, 2
    swap    \power
.endm

; Multiplies POWER by STEP, with exponents modulo 8.
.macro step_power
    mul     POWER, STEP
    or      r0, r1
    mov     POWER, r0
.endm

.macro count_down start
    dec     LEFT
    brne    \start
.endm

LEFT    = 20                            ; fields; 0 is 256
BITS    = 18
PENDING = 19                            ; the bits left over
HELD    = 21                            ; how many
POWER   = 24
STEP    = 25

; void rutile_pack(uint8_t *out, const int32_t *values, unsigned count, unsigned bits)
function rutile_pack
    movw    XL, r24
    movw    ZL, r22
    power_of_two STEP, BITS
    ldi     POWER, 1
    clr     PENDING
    clr     HELD
1:  add     HELD, BITS
    .irp byte, 0, 1, 2
    ldd     r0, Z + \byte
    mul     r0, POWER
    or      PENDING, r0
    cpi     HELD, 8
    brlo    2f
    subi    HELD, 8
    st      X+, PENDING
    mov     PENDING, r1
    .endr
2:  adiw    ZL, 4
    step_power
    count_down 1b
    clr     r1
    ret
end_function rutile_pack

ZERO  = 6
FIELD = 7                               ; r7-r9
MASK  = 10                              ; r10-r11, and r17
TOP   = 12                              ; r12-r15
BITS  = 16
MASK2 = 17
LEFT  = 18
LAST  = 19                              ; the byte that was read last
SPARE = 21                              ; its unused bits; negative while the field wants more

.macro unpack_with read
1:  mul     LAST, POWER
    mov     FIELD, r1
    sub     SPARE, BITS
    .irp byte, 0, 1, 2
    brpl    2f
    \read   LAST, Z+
    mul     LAST, POWER
    or      FIELD + \byte, r0
    .if \byte < 2
    mov     FIELD + \byte + 1, r1
    .endif
    subi    SPARE, -8
    .endr
2:  and     FIELD, MASK
    and     FIELD + 1, MASK + 1
    and     FIELD + 2, MASK2
    movw    r0, TOP
    movw    r22, TOP + 2
    sub     r0, FIELD
    sbc     r1, FIELD + 1
    sbc     r22, FIELD + 2
    sbc     r23, ZERO
    store_word X, r0, r1, r22, r23
    step_power
    count_down 1b
.endm

; void rutile_unpack(int32_t *values, rutile_mldsa_input in, unsigned count, unsigned bits, int32_t top)
function rutile_unpack
    enter   ZERO
    movw    XL, r24
    movw    ZL, r20
    .irp reg, ZERO, FIELD+1, FIELD+2, MASK, MASK+1, MASK2, LAST, SPARE
    clr     \reg
    .endr
    mov     r23, BITS
1:  sec
    rol     MASK
    rol     MASK + 1
    rol     MASK2
    dec     r23
    brne    1b
    sub     r23, BITS
    power_of_two STEP, r23
    ldi     POWER, 1

    sbrs    r22, RAM_INPUT_BIT
    rjmp    .Lfrom_flash
    unpack_with ld
    leave   ZERO
.Lfrom_flash:
#ifdef __AVR_HAVE_ELPMX__
    out     RAMPZ, r22
#endif
    unpack_with READ_FLASH
    close_flash
    leave   ZERO
end_function rutile_unpack

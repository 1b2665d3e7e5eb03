; Products with the challenge. Only its public exponents steer branches and addresses.

#include "abi.inc"

WORDS = 4                               ; of the result that stay in registers

SUMS      = 2                           ; r2-r17
TERMS     = 18
LEFT      = 19
EXPONENTS = 20                          ; r20-r21
TABLE     = 22                          ; r22-r23
POSITION  = 24
FOUR      = 25

; Adds or subtracts the words at Z.
.macro window first, rest
    .Lreg = SUMS
    .rept WORDS
    .irp op, \first, \rest, \rest, \rest
    ld      r0, Z+
    \op     .Lreg, r0
    .Lreg = .Lreg + 1
    .endr
    .endr
.endm

; void rutile_sparse_product(uint32_t out[256], uint32_t table[264], const uint16_t *exponents, unsigned count)
function rutile_sparse_product
    enter
    movw    YL, r24

    ; A window may run past the end, where x^256 = -1 continues the table.
    movw    XL, TABLE
    movw    ZL, TABLE
    advance ZL, (4 * 256)
    ldi     LEFT, WORDS - 1
1:  .irp op, sub, sbc, sbc, sbc
    ld      r0, X+
    mov     r2, r1
    \op     r2, r0
    st      Z+, r2
    .endr
    dec     LEFT
    brne    1b

    clr     POSITION
    ldi     FOUR, 4
.Lblock:
    clr     SUMS
    clr     SUMS + 1
    .irp pair, 1, 2, 3, 4, 5, 6, 7
    movw    SUMS + 2 * \pair, SUMS
    .endr
    movw    XL, EXPONENTS
    mov     LEFT, TERMS

    ; The window starts at POSITION less the exponent. Bit 8 of that, in T, is its sign.
.Lterm:
    ld      r0, X+
    mov     ZL, POSITION
    sub     ZL, r0
    ld      ZH, X+
    sbci    ZH, 0
    bst     ZH, 0
    mul     ZL, FOUR
    movw    ZL, TABLE
    add     ZL, r0
    adc     ZH, r1
    brts    .Lsubtract
    window  add, adc
    dec     LEFT
    brne    .Lterm
    rjmp    .Lstore
.Lsubtract:
    window  sub, sbc
    repeat_far LEFT, .Lterm

.Lstore:
    .Lreg = SUMS
    .rept 4 * WORDS
    st      Y+, .Lreg
    .Lreg = .Lreg + 1
    .endr
    subi    POSITION, -WORDS
    breq    1f
    rjmp    .Lblock
1:  leave
end_function rutile_sparse_product

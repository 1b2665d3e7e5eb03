; Three ways to multiply a word by a constant w in [0, q), for comparison.
;
;     int32_t NAME(int32_t a, const uint8_t *constants)
;
; The paper counts cycles from registers to registers. So each has a twin, NAME_overhead, that does all
; but the multiplication.

#include "abi.inc"
#include "barrett.inc"
#include "montgomery.inc"

A = 22                                  ; r22-r25

.macro load_registers first, count
    .Lreg = \first
    .rept \count
    ld      .Lreg, Z+
    .Lreg = .Lreg + 1
    .endr
.endm

.macro wrapped name, load, body, result
function \name
    enter
    clr     ZERO
    movw    ZL, r20
    \load
    \body
    movw    r22, \result
    movw    r24, \result + 2
    leave
end_function \name
.endm

.macro measured name, result
    wrapped \name, load_\name, do_\name, \result
    wrapped \name\()_overhead, load_\name, , \result
.endm

; ---- The library's: barrett.inc. The constants are w_0 to w_3. ----

.macro load_split_barrett
    load_multiplier ld
    movw    XL, A
    movw    OPERAND, A + 2
.endm

.macro do_split_barrett
    multiply_upper_half
    movw    OPERAND, XL
    multiply_lower_half
.endm

measured split_barrett, ACC

; ---- The paper's: a w - q (a w' / 2^32), with an approximated high product. ----
;
; The constants are w, in three bytes, and w' = round(w 2^32 / q). Of the sixteen byte products, the six
; lowest are left out. In: any a. Out: (-q/4, 9q/2).

W        = 26                           ; r26-r28
W_PRIME  = 16                           ; r16-r19
A_TOP    = 21                           ; a copy that mulsu can reach
FRACTION = 3                            ; the byte below the quotient
QUOTIENT = 4                            ; r4-r7

.macro load_barrett
    load_registers W, 3
    load_registers W_PRIME, 4
.endm

; Adds a_3 times a byte of w' at register \low of the quotient.
.macro add_signed_product byte, low
    mulsu   A_TOP, W_PRIME + \byte
    ripple  sbc, (\low + 2), (QUOTIENT + 3)
    add     \low, r0
    adc     \low + 1, r1
    ripple  adc, (\low + 2), (QUOTIENT + 3)
.endm

; Adds or subtracts a b at byte \at of ACC, modulo 2^32.
.macro low_product first, rest, a, b, at
    mul     \a, \b
    \first  ACC + \at, r0
    .if \at < 3
    \rest   ACC + \at + 1, r1
    ripple  \rest, (ACC + \at + 2), (ACC + 3)
    .endif
.endm

.macro do_barrett
    mov     A_TOP, A + 3
    mulsu   A_TOP, W_PRIME + 3
    movw    QUOTIENT + 2, r0
    mul     A + 2, W_PRIME + 2
    movw    QUOTIENT, r0
    clr     FRACTION
    add_products A, W_PRIME+3, A+2, W_PRIME+3, FRACTION, QUOTIENT+3
    add_product A+1, W_PRIME+2, FRACTION, QUOTIENT+3
    add_product A+2, W_PRIME+1, FRACTION, QUOTIENT+3
    add_product A+1, W_PRIME+3, QUOTIENT, QUOTIENT+3
    .irp byte, 0, 1, 2
    add_signed_product \byte, (FRACTION + \byte)
    .endr

    mul     A, W
    movw    ACC, r0
    mul     A + 1, W + 1
    movw    ACC + 2, r0
    low_product add, adc, A, W+1, 1
    low_product add, adc, A+1, W, 1
    low_product add, adc, A, W+2, 2
    low_product add, adc, A+2, W, 2
    .irp byte, 1, 2, 3
    low_product add, adc, A+\byte, W+3-\byte, 3
    .endr

    load_modulus
    sub     ACC, QUOTIENT
    .irp byte, 1, 2, 3
    sbc     ACC + \byte, QUOTIENT + \byte
    .endr
    .irp byte, 0, 1, 2
    low_product sub, sbc, QUOTIENT+\byte, Q_BYTE_1, \byte+1
    .endr
    .irp byte, 0, 1
    low_product sub, sbc, QUOTIENT+\byte, Q_BYTE_2, \byte+2
    .endr
.endm

measured barrett, ACC

; ---- Montgomery's: (a w - m q) / 2^32. The constant is w, in three bytes. In: any a. Out: (-3q/2, q/2). ----

PRODUCT = 2                             ; r2-r9

.macro load_montgomery
    load_registers W, 3
.endm

.macro do_montgomery
    .irp byte, 0, 1, 2
    mul     A + \byte, W + \byte
    movw    PRODUCT + 2 * \byte, r0
    .endr
    clr     PRODUCT + 6
    add_products A, W+1, A+1, W+2, PRODUCT+1, PRODUCT+5
    add_products A+1, W, A+2, W+1, PRODUCT+1, PRODUCT+5
    add_product A, W+2, PRODUCT+2, PRODUCT+5
    add_products A+2, W, A+3, W+1, PRODUCT+2, PRODUCT+6
    add_products A+3, W, A+3, W+2, PRODUCT+3, PRODUCT+6

    ; That took a negative a for a + 2^32.
    lsl     A + 3
    sbc     A, A
    .irp byte, 0, 1, 2
    and     W + \byte, A
    .endr
    sub     PRODUCT + 4, W
    sbc     PRODUCT + 5, W + 1
    sbc     PRODUCT + 6, W + 2
    sbc     PRODUCT + 7, PRODUCT + 7

    load_modulus
    .irp byte, 0, 1, 2, 3
    montgomery_step (PRODUCT + \byte), (PRODUCT + 7)
    .endr
.endm

measured montgomery, (PRODUCT + 4)

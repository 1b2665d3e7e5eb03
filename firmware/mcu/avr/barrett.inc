; Barrett multiplication by a constant w, split by bytes.
;
; Hwang, Kim and Seo precompute w 2^32 / q, and estimate the quotient with a high product. We precompute
; w_i = w 2^(8i) mod q instead. For a = a_0 + ... + a_3 2^24, the sum x = a_0 w_0 + ... + a_3 w_3 is
; congruent to a w and fits 32 bits. Since 2q is nearly 2^24, the top byte h of x estimates x / 2q with
; no product at all, and x - 2qh is the result. That takes 13 multiplications, against the paper's 27.
;
;   in:   -2^29 <= a < 2^29
;   out:  -2^21 < a w < 2^24 + 2^21, about -q/4 to 9q/4

Q = (1 << 23) - (1 << 13) + 1
TOP_BYTE_BOUND = 1 << (29 - 24)

; mulsu reaches only r16-r23, so the signed bytes and the operand live there.
W_LOW   = 2                             ; r2-r7: the two low bytes of w_0, w_1 and w_2
W_TOP   = 16                            ; r16-r18: their top bytes
W_3     = 19                            ; r19-r21
OPERAND = 22                            ; r22-r23: two bytes of a at a time
ACC     = 8                             ; r8-r11
SPARE   = 12                            ; r12-r13
ZERO    = 14

#define ACC_BYTES ACC, ACC+1, ACC+2, ACC+3

MULTIPLIER_BYTES = 12

; Reads w_0 to w_3 at Z.
.macro load_multiplier read=READ_FLASH
    .irp i, 0, 1, 2
    \read   W_LOW + 2 * \i, Z+
    \read   W_LOW + 2 * \i + 1, Z+
    \read   W_TOP + \i, Z+
    .endr
    .irp byte, 0, 1, 2
    \read   W_3 + \byte, Z+
    .endr
.endm

; The same from a table, as open_table finds it.
.macro load_table_multiplier name, indexed=0
    open_table \name, OPERAND, \indexed
    load_multiplier
    close_flash
.endm

; ACC += a_i w_i, for an unsigned byte.
.macro add_row byte, i
    mul     \byte, W_LOW + 2 * \i
    movw    SPARE, r0
    mulsu   W_TOP + \i, \byte
    add     ACC, SPARE
    adc     ACC + 1, SPARE + 1
    adc     ACC + 2, r0
    adc     ACC + 3, r1
    mul     \byte, W_LOW + 2 * \i + 1
    add     ACC + 1, r0
    adc     ACC + 2, r1
    adc     ACC + 3, ZERO
.endm

; Starts the product, with a_2 and a_3 in OPERAND. A signed multiplication leaves its sign in the carry.
.macro multiply_upper_half
    muls    OPERAND + 1, W_3 + 2
    movw    ACC + 2, r0
    mulsu   OPERAND + 1, W_3
    movw    ACC, r0
    sbc     ACC + 2, ZERO
    sbc     ACC + 3, ZERO
    mulsu   OPERAND + 1, W_3 + 1
    sbc     ACC + 3, ZERO
    add     ACC + 1, r0
    adc     ACC + 2, r1
    adc     ACC + 3, ZERO
    add_row OPERAND, 2
.endm

; Finishes it, with a_0 and a_1 in OPERAND.
.macro multiply_lower_half
    add_row OPERAND, 0
    add_row (OPERAND + 1), 1
    barrett_reduce
.endm

; ACC = w times the word at a pointer.
.macro multiply_at pointer
    ldd     OPERAND, \pointer + 2
    ldd     OPERAND + 1, \pointer + 3
    multiply_upper_half
    ld      OPERAND, \pointer
    ldd     OPERAND + 1, \pointer + 1
    multiply_lower_half
.endm

; Brings any word into the output range above. As 2q = 2^24 - 2^14 + 2, x - 2qh is the low three bytes
; plus 2^14 h - 2h. A negative 2h is 256 less than its low byte, which the first carry makes up for.
.macro barrett_reduce x=ACC
    mov     OPERAND, \x + 3
    ldi     OPERAND + 1, 1 << 6
    muls    OPERAND, OPERAND + 1
    sbc     \x + 3, \x + 3
    adc     \x + 1, r0
    adc     \x + 2, r1
    adc     \x + 3, ZERO
    lsl     OPERAND
    sub     \x, OPERAND
    sbc     \x + 1, ZERO
    sbc     \x + 2, ZERO
    sbc     \x + 3, ZERO
.endm

; ---- Constants, computed by the assembler. No step exceeds 31 bits, so any build of it will do. ----

; Sets .Lproduct to a b mod q.
.macro multiply_mod_q a, b
    .Lsum = 0
    .irp shift, 21, 14, 7, 0
    .Lsum = (.Lsum * 128 + (\a) * (((\b) >> \shift) & 127)) % Q
    .endr
    .Lproduct = .Lsum
.endm

; Emits w_0 to w_3. Each may be its residue or that less q: we take the signs that keep x from overflowing.
.macro multiplier w
    .Lw0 = \w
    .Lw1 = .Lw0 * 256 % Q
    .Lw2 = .Lw1 * 256 % Q
    .Lw3 = .Lw2 * 256 % Q
    .Lw3 = .Lw3 - Q * (2 * .Lw3 / Q)
    .if .Lw3 < 0
    .Lroom = (0x7fffffff + TOP_BYTE_BOUND * .Lw3) / 255
    .else
    .Lroom = (0x7fffffff - TOP_BYTE_BOUND * .Lw3) / 255
    .endif

    .Lchoice = -1
    .irp signs, 0, 1, 2, 3, 4, 5, 6, 7
    .Labove = 0
    .Lbelow = 0
    .irp i, 0, 1, 2
    .if \signs & (1 << \i)
    .Lbelow = .Lbelow + Q - .Lw\i
    .else
    .Labove = .Labove + .Lw\i
    .endif
    .endr
    .if (.Labove <= .Lroom) && (.Lbelow <= .Lroom)
    .Lchoice = \signs
    .endif
    .endr
    .if .Lchoice < 0
    .error "a product with this constant can overflow"
    .endif

    .irp i, 0, 1, 2, 3
    .Lvalue = .Lw\i - Q * ((.Lchoice >> \i) & 1)
    .byte .Lvalue & 0xff, (.Lvalue >> 8) & 0xff, (.Lvalue >> 16) & 0xff
    .endr
.endm

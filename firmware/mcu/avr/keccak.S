; Keccak-f[1600] on the standard's 200-byte state.
;
; The registers hold four lanes at most, so a round crosses memory twice:
;
;   1. lane by lane, theta, rho and pi, from the state to a copy on the stack;
;   2. byte by byte, chi and iota, back to the state, summing the next round's column parities.
;
; Rotations by whole bytes only change where a byte is stored.

#include "abi.inc"

ROUNDS = 24
ROW    = 40

; The stack frame.
COPY     = 0
PARITIES = 5 * ROW                      ; a sixth row of the copy
ROUND    = PARITIES + ROW
FRAME    = ROUND + 1

; ---- First pass. X walks the state, Z the copy, and Y stays on the parities. ----

EFFECT  = 2                             ; r2-r9: what theta adds to this column
ODD     = 10                            ; r10-r13
ZERO    = 14
SIXTEEN = 16
LANE    = 18                            ; r18-r25

.macro rotate_left_once lane
    lsl     \lane
    .irp byte, 1, 2, 3, 4, 5, 6, 7
    rol     \lane + \byte
    .endr
    adc     \lane, ZERO
.endm

.macro theta_effect x
    .irp byte, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     EFFECT + \byte, Y + 8 * ((\x + 1) % 5) + \byte
    .endr
    rotate_left_once EFFECT
    .irp byte, 0, 1, 2, 3, 4, 5, 6, 7
    ldd     r0, Y + 8 * ((\x + 4) % 5) + \byte
    eor     EFFECT + \byte, r0
    .endr
.endm

.macro load_byte reg, byte
    ld      \reg, X+
    eor     \reg, EFFECT + \byte
.endm

; Loads a lane, applies theta, and rotates it left by \bits, from -3 to 3.
.macro load_shifted bits
    .irp byte, 0, 1, 2, 3, 4, 5, 6, 7
    load_byte (LANE + \byte), \byte
    .endr
    .if \bits >= 0
    .rept \bits
    rotate_left_once LANE
    .endr
    .else
    mov     r0, LANE
    .rept -\bits
    lsr     r0
    .irp byte, 7, 6, 5, 4, 3, 2, 1, 0
    ror     LANE + \byte
    .endr
    .endr
    .endif
.endm

; The same for four bits, where the multiplier is the faster shifter.
.macro load_multiplied
    .irp pair, 0, 1, 2, 3
    load_byte r0, (2 * \pair)
    mul     r0, SIXTEEN
    movw    LANE + 2 * \pair, r0
    load_byte (ODD + \pair), (2 * \pair + 1)
    .endr
    .irp pair, 0, 1, 2, 3
    mul     ODD + \pair, SIXTEEN
    or      LANE + 2 * \pair + 1, r0
    or      LANE + (2 * \pair + 2) % 8, r1
    .endr
.endm

; Sets .Lrho to the rotation of lane (x, y), by algorithm 2 of FIPS 202.
.macro find_rho x, y
    .Lrho = 0
    .Lat = 1
    .Lstep = 0
    .rept 24
    .Lstep = .Lstep + 1
    .if .Lat == \x + 5 * \y
    .Lrho = (.Lstep * (.Lstep + 1) / 2) % 64
    .endif
    .Lat = .Lat / 5 + 5 * ((2 * (.Lat % 5) + 3 * (.Lat / 5)) % 5)
    .endr
.endm

; .Lsource and .Ltarget follow X and Z through the unrolled pass.
.macro theta_rho_pi x, y
    find_rho \x, \y
    .Lbytes = (.Lrho + 3) / 8
    .Lbits = .Lrho - 8 * .Lbytes

    .Lfrom = 8 * \x + ROW * \y
    advance XL, (.Lfrom - .Lsource)
    .Lsource = .Lfrom + 8
    .if .Lbits == 4
    load_multiplied
    .else
    load_shifted .Lbits
    .endif

    .Lto = 8 * \y + ROW * ((2 * \x + 3 * \y) % 5)
    .if (.Lto < .Ltarget) || (.Lto > .Ltarget + 56)
    advance ZL, (.Lto - .Ltarget)
    .Ltarget = .Lto
    .endif
    .irp byte, 0, 1, 2, 3, 4, 5, 6, 7
    std     Z + .Lto - .Ltarget + (\byte + .Lbytes) % 8, LANE + \byte
    .endr
.endm

; ---- Second pass, over half of each lane at a time. Y walks the copy and Z the state. ----

; Four bytes of each column's parity fill r0-r19. Column 0 is highest, where iota can use subi.
#define PARITY(x, byte) (16 - 4 * (x) + (byte))
IOTA = 27

; A round constant has seven bits that may be set. Bits 0, 1, 3 and 7 keep their places in a packed one.
IOTA_LOW = 0x8b
IOTA_15  = 4
IOTA_31  = 5
IOTA_63  = 6

; Chi on one byte of each lane of a row, in an order that needs only two copies.
; Lanes 0 to 4 arrive in a, b, r24, d, e and leave in b, d, e, a, f.
.macro chi byte, a, b, d, e, f
    ldd     \a, Y + \byte
    ldd     \b, Y + 8 + \byte
    ldd     r24, Y + 16 + \byte
    ldd     \d, Y + 24 + \byte
    ldd     \e, Y + 32 + \byte
    .if \f == 23
    movw    r22, \a
    .else
    mov     r22, \a
    mov     \f, \b
    .endif
    com     \a
    com     \b
    com     \d
    and     \f, \a
    eor     \f, \e
    or      \a, \e
    eor     \a, \d
    and     \e, \d
    eor     \e, r24
    or      \d, r24
    eor     \d, \b
    and     \b, r24
    eor     \b, r22
.endm

.macro store_parities pointer, byte
    .irp x, 0, 1, 2, 3, 4
    std     \pointer + 8 * \x + \byte, PARITY(\x, \byte)
    .endr
.endm

; The first row is computed in the parity registers, which starts the sums.
.macro first_row byte
    chi     \byte, PARITY(3, \byte), PARITY(0, \byte), PARITY(1, \byte), PARITY(2, \byte), PARITY(4, \byte)
    .if \byte == 0
    mov     r22, IOTA
    andi    r22, IOTA_LOW
    eor     PARITY(0, 0), r22
    .elseif \byte == 1
    sbrc    IOTA, IOTA_15
    subi    PARITY(0, 1), 0x80
    .elseif \byte == 3
    sbrc    IOTA, IOTA_31
    subi    PARITY(0, 3), 0x80
    .endif
    store_parities Z, \byte
.endm

.macro later_row byte
    chi     \byte, 20, 21, 25, 26, 23
    .Lx = 0
    .irp result, 21, 25, 26, 20, 23
    std     Z + 8 * .Lx + \byte, \result
    eor     PARITY(.Lx, \byte), \result
    .Lx = .Lx + 1
    .endr
.endm

; void rutile_keccak_permute(state)
;
; Uses 261 bytes of stack, and wipes its copy of the state. The time is the same for every state.
function rutile_keccak_permute
    enter
    in      YL, SPL
    in      YH, SPH
    advance YL, -FRAME
    set_stack_to_y
    advance YL, (1 + PARITIES)
    std     Y + ROUND - PARITIES, r1

    ; The first round's parities.
    movw    ZL, r24
    ldi     r16, ROW
1:  movw    XL, ZL
    ld      r0, Z+
    .rept 4
    adiw    XL, ROW
    ld      r1, X
    eor     r0, r1
    .endr
    st      Y+, r0
    dec     r16
    brne    1b
    sbiw    YL, ROW
    movw    XL, r24

.Lround:
    clr     ZERO
    ldi     SIXTEEN, 16
    movw    ZL, YL
    .Lsource = 0
    .Ltarget = PARITIES
    .irp x, 0, 1, 2, 3, 4
    theta_effect \x
    .irp y, 0, 1, 2, 3, 4
    theta_rho_pi \x, \y
    .endr
    .endr

    ldd     ZL, Y + ROUND - PARITIES
    clr     ZH
    open_table round_constants, LANE, indexed=1
    READ_FLASH LANE, Z
    close_flash
    movw    ZL, XL
    mov     IOTA, LANE
    advance ZL, -.Lsource
    advance YL, -PARITIES
    clt                                 ; T is set for the lanes' upper halves

.Lhalf:
    .irp byte, 0, 1, 2, 3
    first_row \byte
    .endr
    .rept 4
    adiw    YL, ROW
    adiw    ZL, ROW
    .irp byte, 0, 1, 2, 3
    later_row \byte
    .endr
    .endr
    adiw    YL, ROW
    .irp byte, 0, 1, 2, 3
    store_parities Y, \byte
    .endr
    brts    1f
    set
    advance YL, (4 - PARITIES)
    advance ZL, (4 - 4 * ROW)
    lsr     IOTA                        ; bit 63 is to this half what bit 31 was to the other
    andi    IOTA, 1 << IOTA_31
    rjmp    .Lhalf

1:  sbiw    YL, 4
    movw    XL, ZL
    advance XL, (-4 - 4 * ROW)
    ldd     r16, Y + ROUND - PARITIES
    inc     r16
    std     Y + ROUND - PARITIES, r16
    cpi     r16, ROUNDS
    breq    1f
    rjmp    .Lround

1:  advance YL, -PARITIES
    clr     r1
    ldi     r16, ROUND / 8
1:  .rept 8
    st      Y+, r1
    .endr
    dec     r16
    brne    1b
    set_stack_to_y
    leave
end_function rutile_keccak_permute

; The packed constants, from the shift register of FIPS 202's algorithm 5.
table round_constants
    .Llfsr = 1
    .rept ROUNDS
    .Lpacked = 0
    .irp bit, 0, 1, 3, 7, IOTA_15, IOTA_31, IOTA_63
    .Lpacked = .Lpacked | ((.Llfsr & 1) << \bit)
    .Llfsr = (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
    .endr
    .byte .Lpacked
    .endr
end_table round_constants

; Points Z at lane r22 of the state at r25:r24, and X at the bytes at r21:r20.
.macro point_at_lanes
    ldi     r23, 8
    mul     r22, r23
    movw    ZL, r24
    add     ZL, r0
    adc     ZH, r1
    clr     r1
    movw    XL, r20
.endm

; void rutile_keccak_xor_lanes(state, unsigned first, const uint8_t *bytes, unsigned count)
function rutile_keccak_xor_lanes
    point_at_lanes
1:  .rept 8
    ld      r0, X+
    ld      r19, Z
    eor     r0, r19
    st      Z+, r0
    .endr
    dec     r18
    brne    1b
    ret
end_function rutile_keccak_xor_lanes

; void rutile_keccak_read_lanes(state, unsigned first, uint8_t *bytes, unsigned count)
function rutile_keccak_read_lanes
    point_at_lanes
1:  .rept 8
    ld      r0, Z+
    st      X+, r0
    .endr
    dec     r18
    brne    1b
    ret
end_function rutile_keccak_read_lanes

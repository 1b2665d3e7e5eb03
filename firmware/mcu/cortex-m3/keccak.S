/* Keccak-f[1600].
 *
 * A lane is two words, its even bits and its odd bits. Rho is never executed: each word is kept rotated
 * right by a lag that depends only on its place, and whatever reads it undoes that in the barrel shifter,
 * for free. A round is then 200 logical instructions, 4 rotations, and loads in batches that pipeline.
 *
 * Rounds go from the state to the stack and back, which makes pi free as well. Every instruction in them is
 * 32 bits wide and aligned, since a straddling one can stall a load. */
#include "common.inc"

        state   .req r0
        b0      .req r1         /* half a plane */
        b1      .req r2
        b2      .req r3
        b3      .req r4
        b4      .req r5
        t       .req r6
        d_00    .req r7         /* theta's D[x], even and odd, for columns 0 and 1 */
        d_01    .req r8
        d_10    .req r9
        d_11    .req r10
        d_2     .req r11        /* for the other columns, one half at a time */
        d_3     .req r12
        d_4     .req lr

        kept_0  .req d_11       /* Between rounds, the odd half of plane 3 stays in registers that theta */
        kept_1  .req d_2        /* fills only after it has used them. */
        kept_2  .req d_3
        kept_3  .req d_4
        kept_4  .req d_01

        .equ    SPARE_D, 200    /* the frame, after the second state */
        .equ    NEXT_CONSTANT, SPARE_D + 6 * 4
        .equ    LAST_CONSTANT, NEXT_CONSTANT + 4
        .equ    FRAME, LAST_CONSTANT + 8

/* Pi moves lane (x, y) to (y, 2x + 3y), and rho follows that path (FIPS 202, algorithm 2). lag_XYH belongs
 * to half H of the lane that arrives at (X, Y), and swap_YX says that its halves changed places. */
.macro define_place x, y, rho
        .equ    .Llag_\x\y\()0, (\rho + 1) / 2 % 32
        .equ    .Llag_\x\y\()1, \rho / 2
        .equ    .Lswap_\y\x, \rho % 2
.endm

/* .Lplace is x + 5y. A loop, since Clang limits how deep macros nest. */
.macro follow_pi x, y
        .if     .Lplace == \x + 5 * \y
        define_place \x, \y, (.Lstep * (.Lstep + 1) / 2 % 64)
        .endif
.endm

        define_place 0, 0, 0
        .set    .Lplace, 1
        .set    .Lstep, 0
        .rept   24
        .set    .Lstep, .Lstep + 1
        .set    .Lplace, .Lplace / 5 + 5 * ((2 * (.Lplace % 5) + 3 * (.Lplace / 5)) % 5)
        .irp    x, 0, 1, 2, 3, 4
        .irp    y, 0, 1, 2, 3, 4
        follow_pi \x, \y
        .endr
        .endr
        .endr

/* out = a op (b rotated left by `left`) */
.macro with op, out, a, b, left
        .if     (\left) & 31
        \op\().w \out, \a, \b, ror #(-(\left) & 31)
        .else
        \op\().w \out, \a, \b
        .endif
.endm

.macro load register, base, x, y, half
        ldr.w   \register, [\base, #40 * (\y) + 8 * (\x) + 4 * (\half)]
.endm

.macro add_to_parity out, x, y, half
        .if     \y == 3 && \half == 1
        with    eor, \out, \out, kept_\x, (.Llag_\x\y\half - .Llag_\x\()0\half)
        .else
        with    eor, \out, \out, b\y, (.Llag_\x\y\half - .Llag_\x\()0\half)
        .endif
.endm

/* Half the parity of a column. An even half comes out exact, and an odd one with the lag of plane 0. */
.macro parity out, from, x, half
        load    \out, \from, \x, 0, \half
        .irp    y, 1, 2, 3, 4
        .if     \y != 3 || \half == 0
        load    b\y, \from, \x, \y, \half
        .endif
        .endr
        .irp    y, 1, 2, 3, 4
        add_to_parity \out, \x, \y, \half
        .endr
        .if     \half == 0 && .Llag_\x\()00
        ror.w   \out, \out, #32 - .Llag_\x\()00
        .endif
.endm

/* D[x] = C[x - 1] ^ (C[x + 1] <<< 1). Each half joins an even and an odd half of C; x names the odd one. */
.macro even_d out, even, odd, x
        with    eor, \out, \even, \odd, (.Llag_\x\()01 + 1)
.endm

.macro odd_d out, even, odd, x
        with    eor, \out, \even, \odd, .Llag_\x\()01
.endm

.macro spare op, register, x, half
        \op\().w \register, [sp, #SPARE_D + 8 * (\x - 2) + 4 * \half]
.endm

/* The ten halves of C and of D form one cycle, so only two halves of C and the first are live at once. */
.macro theta from
        parity  d_10, \from, 0, 0
        parity  t, \from, 3, 1
        odd_d   b1, d_10, t, 3
        spare   str, b1, 4, 1
        parity  b0, \from, 1, 0
        even_d  b1, b0, t, 3
        spare   str, b1, 2, 0
        parity  t, \from, 4, 1
        odd_d   d_01, b0, t, 4
        parity  b0, \from, 2, 0
        even_d  b1, b0, t, 4
        spare   str, b1, 3, 0
        parity  t, \from, 0, 1
        odd_d   d_11, b0, t, 0
        parity  b0, \from, 3, 0
        even_d  d_4, b0, t, 0
        spare   str, d_4, 4, 0
        parity  t, \from, 1, 1
        odd_d   d_2, b0, t, 1
        parity  b0, \from, 4, 0
        even_d  d_00, b0, t, 1
        parity  t, \from, 2, 1
        odd_d   d_3, b0, t, 2
        spare   str, d_3, 3, 1
        even_d  d_10, d_10, t, 2
        .set    .Lheld_2, 1
        .set    .Lheld_3, 1
        .set    .Lheld_4, 0
.endm

/* Expands `action x, source column, source half` for each word of half a plane. */
.macro each_source action, y, half, argument
        .irp    x, 0, 1, 2, 3, 4
        .irp    column, 0, 1, 2, 3, 4
        .irp    source_half, 0, 1
        .if     \column == (\x + 3 * \y) % 5 && \source_half == (\half ^ .Lswap_\y\x)
        \action \x, \column, \source_half, \argument
        .endif
        .endr
        .endr
        .endr
.endm

.macro load_source x, column, half, from
        load    b\x, \from, \column, \x, \half
        .if     \column >= 2
        .if     .Lheld_\column != \half
        spare   ldr, d_\column, \column, \half
        .set    .Lheld_\column, \half
        .endif
        .endif
.endm

.macro add_d x, column, half, unused
        .if     \column >= 2
        with    eor, b\x, d_\column, b\x, .Llag_\column\x\half
        .else
        with    eor, b\x, d_\column\half, b\x, .Llag_\column\x\half
        .endif
.endm

.macro chi scratch, to, y, half, x, next, after
        .if     \y == 3 && \half == 1
        chi_word kept_\x, \to, \y, \half, \x, \next, \after
        .else
        chi_word \scratch, \to, \y, \half, \x, \next, \after
        .endif
.endm

.macro chi_word out, to, y, half, x, next, after
        with    bic, \out, b\after, b\next, (.Llag_\next\y\half - .Llag_\after\y\half)
        with    eor, \out, b\x, \out, (.Llag_\after\y\half - .Llag_\x\y\half)
        .if     \x == 0 && \y == 0
        eor.w   \out, \out, t
        .endif
        str.w   \out, [\to, #40 * \y + 8 * \x + 4 * \half]
.endm

.macro chi_row out, to, y, half
        chi     \out, \to, \y, \half, 0, 1, 2
        chi     \out, \to, \y, \half, 1, 2, 3
        chi     \out, \to, \y, \half, 2, 3, 4
        chi     \out, \to, \y, \half, 3, 4, 0
        chi     \out, \to, \y, \half, 4, 0, 1
.endm

.macro half_plane to, from, y, half
        each_source load_source, \y, \half, \from
        each_source add_d, \y, \half
        chi_row t, \to, \y, \half
.endm

/* Plane 0 has iota's constant in t, and borrows d_3, which the next half plane reloads anyway. */
.macro half_plane_with_iota to, from, half, constant
        ldr.w   t, [sp, #NEXT_CONSTANT]
        each_source load_source, 0, \half, \from
        ldr.w   t, [t, #\constant + 4 * \half]
        each_source add_d, 0, \half
        chi_row d_3, \to, 0, \half
        .set    .Lheld_3, -1
.endm

/* In this order, the half planes need only five reloads of D. */
.macro round to, from, constant
        theta   \from
        half_plane_with_iota \to, \from, 0, \constant
        half_plane \to, \from, 1, 0
        half_plane \to, \from, 4, 1
        half_plane \to, \from, 3, 0
        half_plane \to, \from, 2, 1
        half_plane_with_iota \to, \from, 1, \constant
        half_plane \to, \from, 4, 0
        half_plane \to, \from, 1, 1
        half_plane \to, \from, 2, 0
        half_plane \to, \from, 3, 1
.endm

/* void rutile_keccak_permute(uint32_t state[50]) */
function rutile_keccak_permute
        push.w  {r4-r11, lr}
        sub.w   sp, sp, #FRAME
        set     t, round_constants
        add.w   b0, t, #24 * 8
        strd    t, b0, [sp, #NEXT_CONSTANT]
        .irp    x, 0, 1, 2, 3, 4
        load    kept_\x, state, \x, 3, 1
        .endr
1:      round   sp, state, 0
        round   state, sp, 8
        ldrd    t, b0, [sp, #NEXT_CONSTANT]
        add.w   t, t, #16
        str.w   t, [sp, #NEXT_CONSTANT]
        cmp.w   t, b0
        bne.w   1b
        add     sp, #FRAME
        pop     {r4-r11, pc}
end_function rutile_keccak_permute

/* A shift register (algorithm 5) gives bit 2^j - 1 of each constant, for j from 0 to 6. */
        .section .rodata.rutile_round_constants, "a", %progbits
        .balign 4
        .type   round_constants, %object
round_constants:
        .set    .Lregister, 1
        .rept   24
        .word   .Lregister & 1
        .set    .Lodd, 0
        .irp    position, 0, 1, 3, 7, 15, 31
        .set    .Lregister, ((.Lregister << 1) ^ ((.Lregister >> 7) * 0x71)) & 0xFF
        .set    .Lodd, .Lodd | ((.Lregister & 1) << \position)
        .endr
        .word   .Lodd
        .set    .Lregister, ((.Lregister << 1) ^ ((.Lregister >> 7) * 0x71)) & 0xFF
        .endr
        .size   round_constants, . - round_constants

/* ---- Lanes to and from bytes ---- */

        first   .req r1
        bytes   .req r2
        end     .req r3
        low     .req r4
        high    .req r5
        lags    .req r1

/* Exchanges the bits of `low` at mask << shift with those of `high` at mask. Five of these rotate the six
 * bits of a bit's index, which is what interleaving is. */
.macro exchange mask, shift
        eor     t, high, low, lsr #\shift
        and     t, t, #\mask
        eors    high, t
        eor     low, low, t, lsl #\shift
.endm

.macro exchange_halves
        lsrs    t, low, #16
        bfi     low, high, #16, #16
        bfi     high, t, #0, #16
.endm

/* A lane between `low` and `high` and the next eight bytes, which have any alignment. */
#ifdef __ARM_FEATURE_UNALIGNED
.macro load_lane
        ldr.w   high, [bytes, #4]
        ldr     low, [bytes], #8
.endm

.macro store_lane
        str     high, [bytes, #4]
        str     low, [bytes], #8
.endm
#else
.macro load_lane
        .irp    word, low, high
        ldrb    \word, [bytes], #1
        .irp    shift, 8, 16, 24
        ldrb    t, [bytes], #1
        orr     \word, \word, t, lsl #\shift
        .endr
        .endr
.endm

.macro store_lane
        .irp    word, low, high
        .rept   4
        strb    \word, [bytes], #1
        lsrs    \word, \word, #8
        .endr
        .endr
.endm
#endif

.macro begin_lanes table
        push    {r4-r7, lr}
        add     state, state, first, lsl #3
        set     t, \table
        add     lags, t, first, lsl #1
        add     end, bytes, end, lsl #3
        .balign 4
.endm

.macro lane_lags sign, x, y
        .byte   (\sign * .Llag_\x\y\()0) & 31, (\sign * .Llag_\x\y\()1) & 31
.endm

.macro lag_table name, sign
        .section .rodata.rutile_\name, "a", %progbits
        .balign 2
        .type   \name, %object
\name:
        .irp    y, 0, 1, 2, 3, 4
        .irp    x, 0, 1, 2, 3, 4
        lane_lags \sign, \x, \y
        .endr
        .endr
        .size   \name, . - \name
.endm

        lag_table apply_lags, 1
        lag_table undo_lags, -1

/* void rutile_keccak_xor_lanes(uint32_t state[50], unsigned first, const uint8_t *bytes, unsigned count) */
function rutile_keccak_xor_lanes
        begin_lanes apply_lags
1:      load_lane
        exchange_halves
        exchange 0x00FF00FF, 8
        exchange 0x0F0F0F0F, 4
        exchange 0x33333333, 2
        exchange 0x55555555, 1
        ldr     r7, [state]
        ldr     lr, [state, #4]
        ldrh    t, [lags], #2
        rors    low, t
        lsrs    t, t, #8
        rors    high, t
        eors    low, r7
        eor     high, high, lr
        str     high, [state, #4]
        str     low, [state], #8
        cmp     bytes, end
        bne     1b
        pop     {r4-r7, pc}
end_function rutile_keccak_xor_lanes

/* void rutile_keccak_read_lanes(const uint32_t state[50], unsigned first, uint8_t *bytes, unsigned count) */
function rutile_keccak_read_lanes
        begin_lanes undo_lags
1:      ldr.w   high, [state, #4]
        ldr     low, [state], #8
        ldrh    t, [lags], #2
        rors    low, t
        lsrs    t, t, #8
        rors    high, t
        exchange 0x55555555, 1
        exchange 0x33333333, 2
        exchange 0x0F0F0F0F, 4
        exchange 0x00FF00FF, 8
        exchange_halves
        store_lane
        cmp     bytes, end
        bne     1b
        pop     {r4-r7, pc}
end_function rutile_keccak_read_lanes

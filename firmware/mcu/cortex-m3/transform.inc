/* The NTT and its inverse, for any multiplication by a constant. The including file defines two macros:
 *
 *     load_constant base, offset    loads an 8-byte entry of a table into w0 to w2
 *     multiply a                    a = a * that constant, using t0 to t2 and whatever it keeps in q
 *
 * Both directions use Cooley-Tukey butterflies, as in the paper by Hwang, Kim and Seo. */

        poly    .req r0
        table   .req r1
        x0      .req r2
        y0      .req r3
        x1      .req r4
        y1      .req r5
        t0      .req r6
        t1      .req r7
        t2      .req r8
        w0      .req r9
        w1      .req r10
        w2      .req r11
        q       .req r12
        limit   .req lr

        .equ    POLY_BYTES, 1024
        .equ    ENTRY, 8

/* (x, y) = (x + y, x - y) */
.macro add_subtract x, y
        add.w   \x, \x, \y
        sub.w   \y, \x, \y, lsl #1
.endm

.macro butterfly x, y
        multiply \y
        add_subtract \x, \y
.endm

.macro load_four a, b, c, d
        ldr.w   x0, [poly, #\a]
        ldr.w   y0, [poly, #\b]
        ldr.w   x1, [poly, #\c]
        ldr.w   y1, [poly, #\d]
.endm

/* With `a` at 0, the last store can move `poly` on for free. */
.macro store_four a, b, c, d, advance=0
        str.w   y0, [poly, #\b]
        str.w   x1, [poly, #\c]
        str.w   y1, [poly, #\d]
        .if     \advance
        str.w   x0, [poly], #\advance
        .else
        str.w   x0, [poly, #\a]
        .endif
.endm

.macro repeat_until pointer, end, label
        cmp.w   \pointer, \end
        bne.w   \label
.endm

/* ---- Forward: a layer at a time, since one constant takes three registers ---- */

.macro two_butterflies first, half, advance=0
        load_four \first, (\first + \half), (\first + 4), (\first + 4 + \half)
        butterfly x0, y0
        butterfly x1, y1
        store_four \first, (\first + \half), (\first + 4), (\first + 4 + \half), \advance
.endm

/* Partners are `half` bytes apart. The end of the polynomial is at the top of the stack. */
.macro wide_layer half
1:      load_constant table, 0
        add.w   table, table, #ENTRY
        add.w   limit, poly, #\half
2:      two_butterflies 8, \half
        two_butterflies 0, \half, 16
        repeat_until poly, limit, 2b
        ldr.w   t0, [sp]
        add.w   poly, poly, #\half
        repeat_until poly, t0, 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

.macro two_neighbours at, entry, advance=0
        load_four \at, (\at + 4), (\at + 8), (\at + 12)
        load_constant table, \entry
        butterfly x0, y0
        load_constant table, (\entry + ENTRY)
        butterfly x1, y1
        store_four \at, (\at + 4), (\at + 8), (\at + 12), \advance
.endm

/* A pass of the loop is eight coefficients, which are one, two or four blocks. */
.macro narrow_layer half
1:      .if     \half == 16
        load_constant table, 0
        two_butterflies 8, 16
        two_butterflies 0, 16, 32
        .elseif \half == 8
        load_constant table, ENTRY
        two_butterflies 16, 8
        load_constant table, 0
        two_butterflies 0, 8, 32
        .else
        two_neighbours 16, (2 * ENTRY)
        two_neighbours 0, 0, 32
        .endif
        add.w   table, table, #16 / \half * ENTRY
        repeat_until poly, limit, 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

.macro forward zetas, modulus
        add.w   r1, poly, #POLY_BYTES
        push.w  {r1, r4-r11, lr}
        set     table, \zetas + ENTRY
        set     q, \modulus
        .irp    half, 512, 256, 128, 64, 32
        wide_layer \half
        .endr
        ldr.w   limit, [sp]
        .irp    half, 16, 8, 4
        narrow_layer \half
        .endr
        pop     {r1, r4-r11, pc}
.endm

/* ---- Inverse: a cyclic transform, and a twist that includes 1/256 ----
 *
 * With partners h coefficients apart, butterfly j of each block multiplies by root 128 j / h, which is 1
 * for j = 0. Coefficient 0 doubles in each layer, which an input below q just allows. Both tables run
 * backwards: root m is at ROOT_0 - 8 m, and twist i at TWIST_0 - 8 i. */

        .equ    ROOT_0, 127 * ENTRY
        .equ    TWIST_0, 255 * ENTRY

/* Three of the four butterflies need no multiplication. */
.macro first_two_layers roots
        set     table, \roots
        load_constant table, (ROOT_0 - 64 * ENTRY)
        add.w   limit, poly, #POLY_BYTES
1:      .irp    at, 0, 16
        load_four \at, (\at + 4), (\at + 8), (\at + 12)
        add_subtract x0, y0
        add_subtract x1, y1
        add_subtract x0, x1
        butterfly y0, y1
        store_four \at, (\at + 4), (\at + 8), (\at + 12)
        .endr
        add.w   poly, poly, #32
        repeat_until poly, limit, 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

.macro two_blocks step, at, half
        load_four \at, (\at + \half), (\at + 2 * \half), (\at + 3 * \half)
        \step   x0, y0
        \step   x1, y1
        store_four \at, (\at + \half), (\at + 2 * \half), (\at + 3 * \half)
.endm

/* Butterfly j of every block. Leaves `poly` at butterfly j + 1. */
.macro across_blocks step, half
        .if     8 * \half < POLY_BYTES
        add.w   limit, poly, #POLY_BYTES
        .endif
3:      two_blocks \step, 0, \half
        .if     4 * \half < POLY_BYTES
        two_blocks \step, (4 * \half), \half
        .endif
        .if     8 * \half < POLY_BYTES
        add.w   poly, poly, #8 * \half
        repeat_until poly, limit, 3b
        subw    poly, poly, #POLY_BYTES - 4
        .else
        add.w   poly, poly, #4
        .endif
.endm

.macro cyclic_layer roots, half
        set     table, \roots + ROOT_0 - 512 / \half * ENTRY
        add.w   t0, poly, #\half
        str.w   t0, [sp]
        across_blocks add_subtract, \half
1:      load_constant table, 0
        sub.w   table, table, #512 / \half * ENTRY
        across_blocks butterfly, \half
        ldr.w   t0, [sp]
        repeat_until poly, t0, 1b
        sub.w   poly, poly, #\half
.endm

/* x1 walks the twists. */
.macro last_layer_and_twist roots, twists
        set     table, \roots + ROOT_0
        set     x1, \twists + TWIST_0 - 128 * ENTRY
        add.w   limit, poly, #POLY_BYTES / 2
1:      ldr.w   x0, [poly]
        ldr.w   y0, [poly, #POLY_BYTES / 2]
        load_constant table, 0
        butterfly x0, y0
        load_constant x1, (128 * ENTRY)
        multiply x0
        load_constant x1, 0
        multiply y0
        str.w   y0, [poly, #POLY_BYTES / 2]
        str.w   x0, [poly], #4
        sub.w   table, table, #ENTRY
        sub.w   x1, x1, #ENTRY
        repeat_until poly, limit, 1b
.endm

.macro inverse roots, twists, modulus
        push.w  {r1, r4-r11, lr}
        set     q, \modulus
        first_two_layers \roots
        .irp    half, 16, 32, 64, 128, 256
        cyclic_layer \roots, \half
        .endr
        last_layer_and_twist \roots, \twists
        pop     {r1, r4-r11, pc}
.endm

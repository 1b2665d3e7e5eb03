/* The NTT and its inverse, for any multiplication by a constant. The including file defines two macros:
 *
 *     load_constant base, offset    loads an 8-byte entry of a table into w0 to w2, in one batch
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

.macro store_four a, b, c, d
        str.w   x0, [poly, #\a]
        str.w   y0, [poly, #\b]
        str.w   x1, [poly, #\c]
        str.w   y1, [poly, #\d]
.endm

.macro repeat_until pointer, end, label
        cmp.w   \pointer, \end
        bne.w   \label
.endm

/* ---- Forward: a layer at a time, since one constant takes three registers ---- */

.macro two_butterflies first, second, half
        load_four \first, (\first + \half), \second, (\second + \half)
        butterfly x0, y0
        butterfly x1, y1
        store_four \first, (\first + \half), \second, (\second + \half)
.endm

/* Partners are `half` bytes apart. The end of the polynomial is at the top of the stack. */
.macro wide_layer half
1:      load_constant table, 0
        add.w   table, table, #ENTRY
        add.w   limit, poly, #\half
2:      two_butterflies 0, 4, \half
        two_butterflies 8, 12, \half
        add.w   poly, poly, #16
        repeat_until poly, limit, 2b
        ldr.w   t0, [sp]
        add.w   poly, poly, #\half
        repeat_until poly, t0, 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

/* A block of at most eight coefficients is one pass of the loop. */
.macro narrow_layer half
1:      load_constant table, 0
        .if     \half == 4
        load_four 0, 4, 8, 12
        butterfly x0, y0
        load_constant table, ENTRY
        butterfly x1, y1
        store_four 0, 4, 8, 12
        add.w   poly, poly, #16
        add.w   table, table, #2 * ENTRY
        .else
        two_butterflies 0, 4, \half
        .if     \half == 16
        two_butterflies 8, 12, \half
        .endif
        add.w   poly, poly, #2 * \half
        add.w   table, table, #ENTRY
        .endif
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
 * With partners h coefficients apart, butterfly j of each block multiplies by 1753^(-256 j / h). For j = 0
 * that is 1, and otherwise it is minus an entry of the forward table: the one at h - j, bits reversed.
 * Coefficient 0 doubles in each layer, which an input below q just allows. */

        .equ    FIRST, 0        /* the frame: the polynomial's address, and j */
        .equ    J, 4

/* (x, y) = (x - y * constant, x + y * constant) */
.macro negated_butterfly x, y
        multiply \y
        sub.w   \x, \x, \y
        add.w   \y, \x, \y, lsl #1
.endm

/* Loads the constant for the j in t0. */
.macro load_cyclic_constant log_h
        rsb.w   t0, t0, #1 << \log_h
        rbit    t0, t0
        add.w   t0, table, t0, lsr #32 - \log_h - 3
        load_constant t0, 0
.endm

.macro first_two_layers
        load_constant table, ENTRY
        add.w   limit, poly, #POLY_BYTES
1:      load_four 0, 4, 8, 12
        add_subtract x0, y0
        add_subtract x1, y1
        add_subtract x0, x1
        negated_butterfly y0, y1
        store_four 0, 4, 8, 12
        add.w   poly, poly, #16
        repeat_until poly, limit, 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

/* Butterfly j of every block, two blocks at a time. Leaves `poly` at butterfly j + 1. */
.macro across_blocks step, half
        add.w   limit, poly, #POLY_BYTES
3:      load_four 0, \half, (2 * \half), (3 * \half)
        \step   x0, y0
        \step   x1, y1
        store_four 0, \half, (2 * \half), (3 * \half)
        add.w   poly, poly, #4 * \half
        repeat_until poly, limit, 3b
        subw    poly, poly, #POLY_BYTES - 4
.endm

.macro cyclic_layer log_h
        across_blocks add_subtract, (4 << \log_h)
        mov.w   t0, #1
1:      str.w   t0, [sp, #J]
        load_cyclic_constant \log_h
        across_blocks negated_butterfly, (4 << \log_h)
        ldr.w   t0, [sp, #J]
        add.w   t0, t0, #1
        repeat_until t0, #(1 << \log_h), 1b
        ldr.w   poly, [sp, #FIRST]
.endm

/* The twist's table runs backwards, and x1 walks it. y1 is j. */
.macro last_layer_and_twist twists
        set     x1, \twists + 127 * ENTRY
        mov.w   y1, #0
        ldr.w   x0, [poly]
        ldr.w   y0, [poly, #POLY_BYTES / 2]
        add_subtract x0, y0
        b.w     2f
1:      mov.w   t0, y1
        load_cyclic_constant 7
        ldr.w   x0, [poly]
        ldr.w   y0, [poly, #POLY_BYTES / 2]
        negated_butterfly x0, y0
2:      load_constant x1, (128 * ENTRY)
        multiply x0
        load_constant x1, 0
        multiply y0
        str.w   y0, [poly, #POLY_BYTES / 2]
        str.w   x0, [poly], #4
        sub.w   x1, x1, #ENTRY
        add.w   y1, y1, #1
        repeat_until y1, #128, 1b
.endm

.macro inverse zetas, twists, modulus
        push.w  {r0, r1, r4-r11, lr}
        set     table, \zetas
        set     q, \modulus
        first_two_layers
        .irp    log_h, 2, 3, 4, 5, 6
        cyclic_layer \log_h
        .endr
        last_layer_and_twist \twists
        pop     {r0, r1, r4-r11, pc}
.endm

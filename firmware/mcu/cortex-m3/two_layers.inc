/* The transforms of transform.inc two layers at a time, for a `multiply a, word, word` that needs only t0
 * and t1. Three constants then fit in registers, and the loops' state moves to the stack. */

        u0      .req r1
        u1      .req r8
        z0      .req r11
        z1      .req lr

        .equ    FIRST_CONSTANT, 0       /* the frame: where each layer is in its table */
        .equ    SECOND_CONSTANT, 4
        .equ    INNER_END, 8
        .equ    OUTER_END, 12

.macro enter modulus
        add.w   r3, poly, #POLY_BYTES
        push.w  {r0-r11, lr}
        set     q, \modulus
.endm

.macro leave
        add     sp, #16
        pop     {r4-r11, pc}
.endm

/* The first layer pairs x0 with y0 and x1 with y1, and the second x0 with x1 and y0 with y1. */
.macro four_butterflies
        multiply y0
        multiply y1
        add_subtract x0, y0
        add_subtract x1, y1
        multiply x1, u0, u1
        multiply y1, z0, z1
        add_subtract x0, x1
        add_subtract y0, y1
.endm

/* Partners are `first` bytes apart in the first layer, and `second` in the other. */
.macro group at, first, second
        load_four \at, (\at + \first), (\at + \second), (\at + \first + \second)
        four_butterflies
        store_four \at, (\at + \first), (\at + \second), (\at + \first + \second)
.endm

.macro save_table_pointers
        str.w   t0, [sp, #FIRST_CONSTANT]
        str.w   t1, [sp, #SECOND_CONSTANT]
.endm

.macro next_block label
        ldr.w   t0, [sp, #FIRST_CONSTANT]
        ldr.w   t1, [sp, #SECOND_CONSTANT]
        ldr.w   x0, [sp, #OUTER_END]
        repeat_until poly, x0, \label
.endm

/* Runs four groups, `stride` bytes apart, until it has covered `span` bytes. `poly` moves by .Lcovered. */
.macro groups span, stride, first, second
        .if     \span > 4 * \stride
        add.w   t0, poly, #\span
        str.w   t0, [sp, #INNER_END]
        .endif
2:      .irp    index, 0, 1, 2, 3
        .if     \index * \stride < \span
        group   (\index * \stride), \first, \second
        .endif
        .endr
        .if     \span > 4 * \stride
        ldr.w   t0, [sp, #INNER_END]
        add.w   poly, poly, #4 * \stride
        repeat_until poly, t0, 2b
        .set    .Lcovered, \span
        .else
        .set    .Lcovered, 0
        .endif
.endm

.macro forward_pair zetas, quarter
        set     t0, \zetas + ENTRY * (POLY_BYTES / 4 / \quarter)
        set     t1, \zetas + ENTRY * (POLY_BYTES / 2 / \quarter)
1:      ldm.w   t0!, {w0, w1}
        ldm.w   t1!, {u0, u1, z0, z1}
        save_table_pointers
        groups  \quarter, 4, (2 * \quarter), \quarter
        add.w   poly, poly, #4 * \quarter - .Lcovered
        next_block 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

.macro forward_by_twos zetas, modulus
        enter   \modulus
        .irp    quarter, 256, 64, 16, 4
        forward_pair \zetas, \quarter
        .endr
        leave
.endm

/* Root j / h for the first layer, and roots j / 2h and (j + h) / 2h for the second, in 128ths. */
.macro begin_cyclic_pair roots, half
        add.w   t0, poly, #\half
        str.w   t0, [sp, #OUTER_END]
        set     t0, \roots + ROOT_0
        sub.w   t1, t0, #64 * ENTRY
.endm

.macro load_roots half
        ldr.w   w1, [t0, #4]
        ldr.w   u0, [t1, #64 * ENTRY]
        ldr.w   u1, [t1, #64 * ENTRY + 4]
        ldr.w   z1, [t1, #4]
        ldr.w   z0, [t1]
        ldr.w   w0, [t0]
        sub.w   t0, t0, #512 / \half * ENTRY
        sub.w   t1, t1, #256 / \half * ENTRY
        save_table_pointers
.endm

.macro cyclic_pair roots, half
        begin_cyclic_pair \roots, \half
1:      load_roots \half
        groups  POLY_BYTES, (4 * \half), \half, (2 * \half)
        .if     .Lcovered
        subw    poly, poly, #.Lcovered - 4
        .else
        add.w   poly, poly, #4
        .endif
        next_block 1b
        sub.w   poly, poly, #\half
.endm

/* u0 walks the twists, whose four quarters go to x0, y0, x1 and y1. */
.macro twist x, quarter
        load_constant u0, ((3 - \quarter) * 64 * ENTRY)
        multiply \x
.endm

.macro last_pair_and_twist roots, twists
        set     t0, \twists + TWIST_0 - 192 * ENTRY
        str.w   t0, [sp, #INNER_END]
        begin_cyclic_pair \roots, 256
1:      load_roots 256
        load_four 0, 256, 512, 768
        four_butterflies
        ldr.w   u0, [sp, #INNER_END]
        sub.w   t0, u0, #ENTRY
        str.w   t0, [sp, #INNER_END]
        twist   x0, 0
        twist   y0, 1
        twist   x1, 2
        twist   y1, 3
        store_four 0, 256, 512, 768
        add.w   poly, poly, #4
        next_block 1b
.endm

.macro inverse_by_twos roots, twists, modulus
        enter   \modulus
        first_two_layers \roots
        cyclic_pair \roots, 16
        cyclic_pair \roots, 64
        last_pair_and_twist \roots, \twists
        leave
.endm

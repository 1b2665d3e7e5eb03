/* The forward NTT two layers at a time, for a `multiply a, word, word` that needs only t0 and t1. Three
 * constants then fit in registers, and the loops' bounds move to the stack. */

        u0      .req r1
        u1      .req r8
        z0      .req r11
        z1      .req lr

        .equ    OUTER, 0        /* the frame: the entry of the first layer, and that of the second */
        .equ    INNER, 4
        .equ    BLOCK_END, 8
        .equ    POLY_END, 12

.macro four_butterflies at, quarter
        load_four \at, (\at + \quarter), (\at + 2 * \quarter), (\at + 3 * \quarter)
        multiply x1
        multiply y1
        add_subtract x0, x1
        add_subtract y0, y1
        multiply y0, u0, u1
        multiply y1, z0, z1
        add_subtract x0, y0
        add_subtract x1, y1
        store_four \at, (\at + \quarter), (\at + 2 * \quarter), (\at + 3 * \quarter)
.endm

.macro layer_pair zetas, quarter
        set     t0, \zetas + ENTRY * (POLY_BYTES / 4 / \quarter)
        set     t1, \zetas + ENTRY * (POLY_BYTES / 2 / \quarter)
1:      ldm.w   t0!, {w0, w1}
        ldm.w   t1!, {u0, u1, z0, z1}
        str.w   t0, [sp, #OUTER]
        str.w   t1, [sp, #INNER]
        .if     \quarter > 4
        add.w   t0, poly, #\quarter
        str.w   t0, [sp, #BLOCK_END]
2:      four_butterflies 0, \quarter
        four_butterflies 4, \quarter
        ldr.w   t0, [sp, #BLOCK_END]
        add.w   poly, poly, #8
        repeat_until poly, t0, 2b
        add.w   poly, poly, #3 * \quarter
        .else
        four_butterflies 0, \quarter
        add.w   poly, poly, #16
        .endif
        ldr.w   t0, [sp, #OUTER]
        ldr.w   t1, [sp, #INNER]
        ldr.w   x0, [sp, #POLY_END]
        repeat_until poly, x0, 1b
        sub.w   poly, poly, #POLY_BYTES
.endm

.macro forward_by_twos zetas, modulus
        add.w   r3, poly, #POLY_BYTES
        push.w  {r0-r11, lr}
        set     q, \modulus
        .irp    quarter, 256, 64, 16, 4
        layer_pair \zetas, \quarter
        .endr
        add     sp, #16
        pop     {r4-r11, pc}
.endm

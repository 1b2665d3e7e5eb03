/* The constant-time NTT. A table's entry is a centred b and the nearest integer to b * 2^32 / q. */
#include "common.inc"
#include "transform.inc"

.macro load_constant base, offset
        ldr.w   w0, [\base, #\offset]
        ldr.w   w2, [\base, #\offset + 4]
        uxth.w  w1, w2
        asr.w   w2, w2, #16
.endm

/* Barrett multiplication with the approximated high product (Hwang, Kim and Seo, algorithm 3), in 10 cycles.
 * The result is in (-q/4, 13q/4) for any a: it is not centred. */
.macro multiply a
        uxth.w  t0, \a
        asr.w   t1, \a, #16
        mul     \a, \a, w0
        mul     t2, t1, w2
        mul     t0, t0, w2
        mul     t1, t1, w1
        add.w   t2, t2, t0, asr #16
        add.w   t2, t2, t1, asr #16
        mls     \a, t2, q, \a
.endm

/* void rutile_ntt(int32_t a[256]): from |a| < q to |a| < 27q. */
function rutile_ntt
        forward rutile_zetas, Q
end_function rutile_ntt

/* void rutile_intt(int32_t a[256]): from |a| < q to (-q/4, 13q/4). */
function rutile_intt
        inverse rutile_inverse_roots, rutile_twists, Q
end_function rutile_intt

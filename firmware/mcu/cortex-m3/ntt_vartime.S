/* The NTT for public data. The time of a long multiplication depends on its operands. */
#include "common.inc"
#include "transform.inc"

.macro load_constant base, offset
        ldr.w   w0, [\base, #\offset]
        ldr.w   w1, [\base, #\offset + 4]
.endm

/* Barrett multiplication (Hwang, Kim and Seo, algorithm 1), in 6 to 8 cycles. The result is in
 * (-q/4, 5q/4) for any a. */
.macro multiply a, value=w0, quotient=w1
        smull   t0, t1, \a, \quotient
        mul     \a, \a, \value
        mls     \a, t1, q, \a
.endm

#include "two_layers.inc"

/* void rutile_ntt_vartime(int32_t a[256]): from |a| < q to |a| < 11q. */
function rutile_ntt_vartime
        forward_by_twos rutile_zetas, Q
end_function rutile_ntt_vartime

/* void rutile_intt_vartime(int32_t a[256]): from |a| < q to (-q/4, 5q/4). */
function rutile_intt_vartime
        inverse_by_twos rutile_inverse_roots, rutile_twists, Q
end_function rutile_intt_vartime

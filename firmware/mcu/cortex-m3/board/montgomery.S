/* The library's transforms with Montgomery multiplication in place of Barrett's, for the kernel benchmark
 * alone. A table's entry is b = the constant * 2^32, centred, and b / q modulo 2^32. */
#include "common.inc"
#include "transform.inc"

/* b and q are split into signed halves: q = 2^7 * 2^16 - 8191. */
.macro load_constant base, offset
        ldr.w   w1, [\base, #\offset]
        ldr.w   w2, [\base, #\offset + 4]
        sxth.w  w0, w1
        sub.w   w1, w1, w0
        asr.w   w1, w1, #16
.endm

/* The high word of a * b, minus that of (a * b / q) * q, in 19 cycles. The result is in (-q, q). */
.macro multiply a
        mul     t0, \a, w2
        uxth.w  t1, \a
        asr.w   \a, \a, #16
        mul     t2, t1, w0
        asr.w   t2, t2, #16
        mla     t2, t1, w1, t2
        mla     t2, \a, w0, t2
        mul     \a, \a, w1
        add.w   \a, \a, t2, asr #16
        uxth.w  t1, t0
        asr.w   t0, t0, #16
        sub.w   \a, \a, t0, lsl #7
        mul     t0, t0, q
        mul     t2, t1, q
        add.w   t0, t0, t2, asr #16
        add.w   t0, t0, t1, lsl #7
        sub.w   \a, \a, t0, asr #16
.endm

function ntt_montgomery
        forward montgomery_zetas, (Q - (1 << 23))
end_function ntt_montgomery

function intt_montgomery
        inverse montgomery_roots, montgomery_twists, (Q - (1 << 23))
end_function intt_montgomery

.purgem load_constant
.purgem multiply

.macro load_constant base, offset
        ldr.w   w0, [\base, #\offset]
        ldr.w   w1, [\base, #\offset + 4]
.endm

/* The same with long multiplications, in 8 to 13 cycles. The register q holds -q. */
.macro multiply a, value=w0, quotient=w1
        mul     t1, \a, \quotient
        smull   t0, \a, \a, \value
        smlal   t0, \a, t1, q
.endm

#include "two_layers.inc"

function ntt_montgomery_vartime
        forward_by_twos montgomery_zetas, -Q
end_function ntt_montgomery_vartime

function intt_montgomery_vartime
        inverse_by_twos montgomery_roots, montgomery_twists, -Q
end_function intt_montgomery_vartime

/* Decompose, MakeHint and UseHint (algorithms 36 to 40), without a division.
 *
 * gamma2 is one of the two constants in ring.h, and r is in [0, q). */
#ifndef RUTILE_ROUNDING_H
#define RUTILE_ROUNDING_H

#include "params.h"

#ifndef RUTILE_NATIVE_SCALARS
/* r1. Both values of 2 gamma2 are multiples of 128, and what remains is divided by a reciprocal. */
RUTILE_INLINE int32_t rutile_high_bits(int32_t r, int32_t gamma2)
{
    uint32_t units = (uint32_t)(r + 127) >> 7;
    if (gamma2 == RUTILE_GAMMA2_WIDE)
        return (int32_t)((units * 1025 + (UINT32_C(1) << 21)) >> 22 & 15); /* 2^22 / 4092 */
    int32_t r1 = (int32_t)((units * 11275 + (UINT32_C(1) << 23)) >> 24);   /* 2^24 / 1488 */
    return r1 & rutile_sign_mask(r1 - 44);
}

RUTILE_INLINE int32_t rutile_from_high_bits(int32_t r1, int32_t gamma2)
{
    return r1 * (2 * gamma2);
}
#endif

/* r0, in [-gamma2, gamma2]. */
RUTILE_INLINE int32_t rutile_low_bits(int32_t r, int32_t r1, int32_t gamma2)
{
    int32_t r0 = r - rutile_from_high_bits(r1, gamma2);
    return r0 - (rutile_sign_mask(gamma2 - r0) & RUTILE_Q);
}

/* Low bits that can still take additions, and all that a hint needs of the high bits: 2 r0 + (r1 != 0). */
RUTILE_INLINE int32_t rutile_tagged_low_bits(int32_t r, int32_t r1, int32_t gamma2)
{
    return 2 * rutile_low_bits(r, r1, gamma2) - rutile_sign_mask(-r1);
}

/* 1 if additions have taken tagged low bits to other high bits: beyond gamma2 either way, or to -gamma2
 * itself unless r1 is 0. */
RUTILE_INLINE uint8_t rutile_make_hint(int32_t tagged, int32_t gamma2)
{
    int32_t r0 = tagged >> 1;
    return rutile_sign_bit((gamma2 - r0) | (gamma2 + r0 - (tagged & 1)));
}

/* A value whose high bits are UseHint(1, r). For public data. */
RUTILE_INLINE int32_t rutile_follow_hint(int32_t r, int32_t gamma2)
{
    int32_t r1 = rutile_high_bits(r, gamma2);
    int32_t moved = (rutile_low_bits(r, r1, gamma2) > 0 ? r1 + 1 : r1 - 1) * (2 * gamma2);
    return moved < 0 ? moved + RUTILE_Q : moved;
}

#endif

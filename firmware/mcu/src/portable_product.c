/* Products with the matrix in C. */
#include "work.h"

#ifndef RUTILE_NATIVE_PRODUCT

/* The least residue in magnitude: |b| < 2^22 - 2^12 + 1. */
void rutile_prepare_factor(int32_t factor[RUTILE_N])
{
    RUTILE_UNROLLED
    for (unsigned i = 0; i < RUTILE_N; i++)
        factor[i] = rutile_freeze(factor[i] + RUTILE_Q / 2) - RUTILE_Q / 2;
}

#ifndef RUTILE_NATIVE_ACCUMULATE
/* total + a * b modulo q, for a in [0, q) and a prepared b. Neither is known in advance, so the quotient
 * comes from the product of their top 16 bits, times 1 + 2^-10, which is nearly 2^23 / q. It just fits.
 *
 * The 7 bits dropped from a are worth under 2^29, those from b under 2^30, and the other roundings 6q. The
 * total enters the quotient too, so every result is in (-2^29 - 6q, 3 * 2^29 + 6q). */
RUTILE_INLINE int32_t add_product(int32_t total, int32_t a, int32_t b)
{
    const int32_t top = (int32_t)(uint16_t)(a >> 7) * (int16_t)(b >> 7);
    const int32_t quotient = (top + (top >> 10) + (total >> 14)) >> 9;
    return (int32_t)((uint32_t)total + (uint32_t)a * (uint32_t)b - (uint32_t)quotient * RUTILE_Q);
}

unsigned rutile_accumulate(rutile_sum *sum, const int32_t factor[RUTILE_N], unsigned filled,
                           const uint8_t *candidates, unsigned count)
{
    for (; count && filled < RUTILE_N; count--, candidates += 3) {
        int32_t a = candidates[0] | (int32_t)candidates[1] << 8 | (int32_t)(candidates[2] & 0x7F) << 16;
        if (a < RUTILE_Q) {
            int32_t total = add_product(rutile_sum_get(sum, filled), a, factor[filled]);
            rutile_sum_set(sum, filled++, RUTILE_MLDSA_SMALL ? rutile_reduce(total) : total);
        }
    }
    return filled;
}
#endif

void rutile_read_sum(int32_t out[RUTILE_N], const rutile_sum *sum)
{
    RUTILE_UNROLLED
    for (unsigned i = 0; i < RUTILE_N; i++)
        out[i] = RUTILE_MLDSA_SMALL ? rutile_sum_get(sum, i) : rutile_reduce(rutile_sum_get(sum, i));
}
#endif

/* Products with the matrix in C. */
#include "work.h"

#ifndef RUTILE_NATIVE_PRODUCT

/* a * b modulo q in (-5q, 9q), for 0 <= a < 2^23 and |b| < 2^22 + 2^19. Neither is known in advance, so
 * the quotient is a * b / 2^23 from two short products, times 1 + 2^-10, which is nearly 2^23 / q. */
RUTILE_INLINE int32_t multiply(int32_t a, int32_t b)
{
    int32_t quotient = (a * (b >> 15) >> 8) + ((a >> 7) * (b & 0x7FFF) >> 16);
    quotient += quotient >> 10;
    return (int32_t)((uint32_t)a * (uint32_t)b - (uint32_t)quotient * RUTILE_Q);
}

void rutile_prepare_factor(int32_t factor[RUTILE_N])
{
    for (unsigned i = 0; i < RUTILE_N; i++)
        factor[i] = rutile_reduce(factor[i]);
}

unsigned rutile_accumulate(rutile_sum *sum, const int32_t factor[RUTILE_N], unsigned filled,
                           const uint8_t *candidates, unsigned count)
{
    for (; count && filled < RUTILE_N; count--, candidates += 3) {
        int32_t a = candidates[0] | (int32_t)candidates[1] << 8 | (int32_t)(candidates[2] & 0x7F) << 16;
        if (a < RUTILE_Q) {
            int32_t total = rutile_sum_get(sum, filled) + multiply(a, factor[filled]);
            rutile_sum_set(sum, filled++, RUTILE_MLDSA_SMALL ? rutile_reduce(total) : total);
        }
    }
    return filled;
}

void rutile_read_sum(int32_t out[RUTILE_N], const rutile_sum *sum)
{
    for (unsigned i = 0; i < RUTILE_N; i++)
        out[i] = RUTILE_MLDSA_SMALL ? rutile_sum_get(sum, i) : rutile_reduce(rutile_sum_get(sum, i));
}
#endif

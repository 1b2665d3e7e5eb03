/* The NTT in C, with the Barrett multiplication of Hwang, Kim and Seo. */
#include "backend.h"

#ifndef RUTILE_NATIVE_NTT
#include "zetas.h"

#ifndef RUTILE_OTHER_MULTIPLICATION /* A benchmark may put its own under the same butterflies. */
typedef rutile_barrett_constant constant;
#define CONSTANT RUTILE_BARRETT

static const constant zetas[RUTILE_N] RUTILE_TABLE = {RUTILE_EACH_ZETA(CONSTANT)};

RUTILE_INLINE constant zeta(unsigned i)
{
    constant b = {(int32_t)rutile_table_word(zetas, &zetas[i].value),
                  (int32_t)rutile_table_word(zetas, &zetas[i].quotient)};
    return b;
}

/* a * b modulo q in (-q/4, 13q/4), for any a. The high product leaves out its lowest quarter and two
 * carries, so it is up to 3 too small. */
RUTILE_INLINE int32_t multiply(int32_t a, constant b)
{
    int16_t a_high = (int16_t)(a >> 16), b_high = (int16_t)(b.quotient >> 16);
    uint16_t a_low = (uint16_t)a, b_low = (uint16_t)b.quotient;
    int32_t quotient = (int32_t)a_high * b_high + ((int32_t)a_low * b_high >> 16) + ((int32_t)b_low * a_high >> 16);
    return (int32_t)((uint32_t)a * (uint32_t)b.value - (uint32_t)quotient * RUTILE_Q);
}
#endif

/* Each layer adds less than 13q/4, so outputs are below 27q. */
void rutile_ntt(int32_t a[RUTILE_N])
{
    unsigned next = 1;
    for (unsigned half = RUTILE_N / 2; half; half /= 2) {
        for (int32_t *x = a; x < a + RUTILE_N; x += half) {
            const constant b = zeta(next++);
            for (const int32_t *end = x + half; x < end; x++) {
                int32_t product = multiply(x[half], b);
                x[half] = *x - product;
                *x += product;
            }
        }
    }
}

/* Gentleman-Sande butterflies share the forward table. Sums double in each layer, so they are reduced once
 * halfway and stay below 52q. */
void rutile_intt(int32_t a[RUTILE_N])
{
    const constant scale = CONSTANT(RUTILE_ONE_256TH);
    const constant scaled_zeta = CONSTANT(RUTILE_MUL(RUTILE_ONE_256TH, RUTILE_ROOT_128));
    unsigned next = RUTILE_N - 1;

    for (unsigned half = 1; half < RUTILE_N / 2; half *= 2) {
        for (int32_t *x = a; x < a + RUTILE_N; x += half) {
            const constant b = zeta(next--);
            for (const int32_t *end = x + half; x < end; x++) {
                int32_t sum = x[half] + *x;
                x[half] = multiply(x[half] - *x, b);
                *x = half == 8 ? rutile_reduce(sum) : sum;
            }
        }
    }
    for (int32_t *x = a, *y = a + RUTILE_N / 2; y < a + RUTILE_N; x++, y++) {
        int32_t sum = *y + *x;
        *y = multiply(*y - *x, scaled_zeta);
        *x = multiply(sum, scale);
    }
}
#endif

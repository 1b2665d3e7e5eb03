/* Products with the challenge in C. */
#include "backend.h"

#ifndef RUTILE_NATIVE_SPARSE

#define EACH_OF_8(step) step(0), step(1), step(2), step(3), step(4), step(5), step(6), step(7)
#define CONTINUE(j) table[RUTILE_N + j] = 0 - table[j]
#define ADD(j) sums[j] += window[j]
#define SUBTRACT(j) sums[j] -= window[j]
#define CLEAR(j) sums[j] = 0
#define STORE(j) out[i + j] = sums[j]

/* Eight sums stay in registers while every term adds its window of the table. */
void rutile_sparse_product(uint32_t out[RUTILE_PRODUCT_WORDS], uint32_t table[RUTILE_TABLE_WORDS],
                           const uint16_t *exponents, unsigned count)
{
    EACH_OF_8(CONTINUE);
    for (unsigned i = 0; i < RUTILE_N; i += 8) {
        uint32_t sums[8];
        EACH_OF_8(CLEAR);
        for (unsigned term = 0; term < count; term++) {
            unsigned start = i - exponents[term];
            const uint32_t *window = table + start % RUTILE_N;
            if (start & RUTILE_N)
                EACH_OF_8(SUBTRACT);
            else
                EACH_OF_8(ADD);
        }
        EACH_OF_8(STORE);
    }
}
#endif

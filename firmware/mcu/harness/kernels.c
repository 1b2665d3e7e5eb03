#include "kernels.h"

#include "memory.h"

void kernel_ntt(int32_t a[256], int32_t b[256], uint32_t spare[512])
{
    (void)b, (void)spare;
    rutile_ntt(a);
}

void kernel_intt(int32_t a[256], int32_t b[256], uint32_t spare[512])
{
    (void)b, (void)spare;
    rutile_intt(a);
}

/* The library multiplies only by entries of the matrix, so `b` is first packed as one. */
void kernel_pointwise(int32_t a[256], int32_t b[256], uint32_t spare[512])
{
    rutile_sum *sum = (rutile_sum *)(void *)spare;
    uint8_t *candidates = (uint8_t *)b;

    for (unsigned i = 0; i < RUTILE_N; i++) {
        const int32_t value = b[i];
        *candidates++ = (uint8_t)value, *candidates++ = (uint8_t)(value >> 8), *candidates++ = (uint8_t)(value >> 16);
    }
    rutile_wipe_words(spare, sizeof *sum / 4);
    rutile_prepare_factor(a);
    rutile_accumulate(sum, a, 0, (const uint8_t *)b, RUTILE_N);
    rutile_read_sum(a, sum);
}

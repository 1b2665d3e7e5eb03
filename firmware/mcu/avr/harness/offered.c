#include "kernels.h"

#define TRANSFORM(name)                                                            \
    void name(int32_t a[256]);                                                     \
    static void kernel_##name(int32_t a[256], int32_t b[256], uint32_t spare[512]) \
    {                                                                              \
        (void)b, (void)spare;                                                      \
        name(a);                                                                   \
    }

TRANSFORM(c_ntt)
TRANSFORM(c_intt)
TRANSFORM(c_montgomery_ntt)
TRANSFORM(c_montgomery_intt)

board_kernel *const board_kernels[] = {
    kernel_ntt,   kernel_intt,   kernel_pointwise,
    kernel_c_ntt, kernel_c_intt, kernel_c_montgomery_ntt, kernel_c_montgomery_intt,
};

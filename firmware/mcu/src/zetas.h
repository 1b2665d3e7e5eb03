/* Powers of the 512th root of unity 1753, as constant expressions. */
#ifndef RUTILE_ZETAS_H
#define RUTILE_ZETAS_H

#include "ring.h"

#define RUTILE_MUL(a, b) ((int64_t)(a) * (b) % RUTILE_Q)

#define RUTILE_ROOT_1 1753
#define RUTILE_ROOT_2 3073009
#define RUTILE_ROOT_4 3602218
#define RUTILE_ROOT_8 5010068
#define RUTILE_ROOT_16 7778734
#define RUTILE_ROOT_32 5178923
#define RUTILE_ROOT_64 3765607
#define RUTILE_ROOT_128 4808194

#define RUTILE_SQUARES(a, b) (RUTILE_MUL(RUTILE_ROOT_##a, RUTILE_ROOT_##a) == RUTILE_ROOT_##b)
RUTILE_STATIC_ASSERT(roots, RUTILE_SQUARES(1, 2) && RUTILE_SQUARES(2, 4) && RUTILE_SQUARES(4, 8) &&
                                RUTILE_SQUARES(8, 16) && RUTILE_SQUARES(16, 32) && RUTILE_SQUARES(32, 64) &&
                                RUTILE_SQUARES(64, 128));

/* entry(zetas[0]), ..., entry(zetas[255]), where zetas[i] = 1753^BitRev8(i) in [0, q). */
#define RUTILE_EACH_ZETA(entry) RUTILE_ZETAS_128(entry, 1), RUTILE_ZETAS_128(entry, RUTILE_ROOT_1)
#define RUTILE_ZETAS_128(f, z) RUTILE_ZETAS_64(f, z), RUTILE_ZETAS_64(f, RUTILE_MUL(z, RUTILE_ROOT_2))
#define RUTILE_ZETAS_64(f, z) RUTILE_ZETAS_32(f, z), RUTILE_ZETAS_32(f, RUTILE_MUL(z, RUTILE_ROOT_4))
#define RUTILE_ZETAS_32(f, z) RUTILE_ZETAS_16(f, z), RUTILE_ZETAS_16(f, RUTILE_MUL(z, RUTILE_ROOT_8))
#define RUTILE_ZETAS_16(f, z) RUTILE_ZETAS_8(f, z), RUTILE_ZETAS_8(f, RUTILE_MUL(z, RUTILE_ROOT_16))
#define RUTILE_ZETAS_8(f, z) RUTILE_ZETAS_4(f, z), RUTILE_ZETAS_4(f, RUTILE_MUL(z, RUTILE_ROOT_32))
#define RUTILE_ZETAS_4(f, z) RUTILE_ZETAS_2(f, z), RUTILE_ZETAS_2(f, RUTILE_MUL(z, RUTILE_ROOT_64))
#define RUTILE_ZETAS_2(f, z) f(z), f(RUTILE_MUL(z, RUTILE_ROOT_128))

/* z in [0, q) as a value in (-q/2, q/2). */
#define RUTILE_CENTRED(z) (((z) + RUTILE_Q / 2) % RUTILE_Q - RUTILE_Q / 2)

#define RUTILE_ONE_256TH (RUTILE_Q - (RUTILE_Q - 1) / RUTILE_N)

#endif

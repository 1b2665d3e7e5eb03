/* The portable NTT with the usual Montgomery multiplication in place of Barrett's, for comparison. */
#undef RUTILE_MLDSA_NATIVE
#define RUTILE_MLDSA_ALLOW_LEAKS 1
#define rutile_ntt c_montgomery_ntt
#define rutile_intt c_montgomery_intt
#define RUTILE_OTHER_MULTIPLICATION

#include "backend.h"
#include "zetas.h"

#define Q_INVERSE UINT32_C(58728449)
RUTILE_STATIC_ASSERT(inverse, (uint32_t)(Q_INVERSE * RUTILE_Q) == 1);

/* b * 2^32, centred. */
typedef int32_t constant;
#define CONSTANT(z) (constant)RUTILE_CENTRED(((int64_t)(z) << 32) % RUTILE_Q)

static const constant zetas[RUTILE_N] RUTILE_TABLE = {RUTILE_EACH_ZETA(CONSTANT)};

RUTILE_INLINE constant zeta(unsigned i)
{
    return (constant)rutile_table_word(zetas, &zetas[i]);
}

/* a * b modulo q in (-q, q). */
RUTILE_INLINE int32_t multiply(int32_t a, constant b)
{
    const int64_t product = (int64_t)a * b;
    const int32_t multiple = (int32_t)((uint32_t)product * Q_INVERSE);
    return (int32_t)((product - (int64_t)multiple * RUTILE_Q) >> 32);
}

#include "portable_ntt.c"

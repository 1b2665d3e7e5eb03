/* A parameter set, and the layout of its keys and signatures. Names are those of FIPS 204. */
#ifndef RUTILE_PARAMS_H
#define RUTILE_PARAMS_H

#include <stdbool.h>

#include "backend.h"

struct rutile_mldsa_params {
    uint8_t k, l, eta, tau, omega;
    uint8_t eta_bits, z_bits, w1_bits;
    uint8_t tr_bytes, c_tilde_bytes;
    bool is_round3;
    uint16_t public_key_bytes, private_key_bytes, signature_bytes;
};

#define RUTILE_RHO_BYTES 32
#define RUTILE_KEY_BYTES 32
#define RUTILE_RHO_PRIME_BYTES 64
#define RUTILE_T0_BITS 13
#define RUTILE_T1_BITS 10

#define RUTILE_POLY_BYTES(bits) ((size_t)(RUTILE_N / 8) * (bits))

RUTILE_INLINE int32_t rutile_beta(const rutile_mldsa_params *p)
{
    return (int32_t)(p->tau * p->eta);
}

RUTILE_INLINE int32_t rutile_gamma1(const rutile_mldsa_params *p)
{
    return INT32_C(1) << (p->z_bits - 1);
}

RUTILE_INLINE int32_t rutile_gamma2(const rutile_mldsa_params *p)
{
    return p->w1_bits == 6 ? RUTILE_GAMMA2_NARROW : RUTILE_GAMMA2_WIDE;
}

/* A public key is rho and t1. */

RUTILE_INLINE size_t rutile_t1_offset(unsigned row)
{
    return RUTILE_RHO_BYTES + row * RUTILE_POLY_BYTES(RUTILE_T1_BITS);
}

/* A private key is rho, K, tr, the l + k secrets of s1 and s2, and t0. */

#define RUTILE_KEY_OFFSET RUTILE_RHO_BYTES
#define RUTILE_TR_OFFSET (RUTILE_KEY_OFFSET + RUTILE_KEY_BYTES)

RUTILE_INLINE unsigned rutile_secret_count(const rutile_mldsa_params *p)
{
    return (unsigned)p->l + p->k;
}

RUTILE_INLINE size_t rutile_secret_offset(const rutile_mldsa_params *p, unsigned index)
{
    return (size_t)RUTILE_TR_OFFSET + p->tr_bytes + index * RUTILE_POLY_BYTES(p->eta_bits);
}

RUTILE_INLINE size_t rutile_t0_offset(const rutile_mldsa_params *p, unsigned row)
{
    return rutile_secret_offset(p, rutile_secret_count(p)) + row * RUTILE_POLY_BYTES(RUTILE_T0_BITS);
}

/* A signature is c~, z and the hints. */

RUTILE_INLINE size_t rutile_z_offset(const rutile_mldsa_params *p, unsigned column)
{
    return p->c_tilde_bytes + column * RUTILE_POLY_BYTES(p->z_bits);
}

RUTILE_INLINE size_t rutile_hints_offset(const rutile_mldsa_params *p)
{
    return rutile_z_offset(p, p->l);
}

#endif

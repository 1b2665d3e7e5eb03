#include "api.h"

#if RUTILE_NIST_SET > 5
#define PARAMS (&RUTILE_NIST_JOIN(rutile_mldsa_, RUTILE_NIST_SET))
#define RANDOM_BYTES RUTILE_MLDSA_SEED_BYTES
#define WORDS(operation) RUTILE_NIST_JOIN(RUTILE_NIST_LENGTHS, _##operation##_WORDS)
#else
#define PARAMS (&RUTILE_NIST_JOIN(rutile_dilithium_, RUTILE_NIST_SET))
#define RANDOM_BYTES 0
#define WORDS(operation)                                         \
    (RUTILE_NIST_SET == 2   ? RUTILE_MLDSA_44_##operation##_WORDS \
     : RUTILE_NIST_SET == 3 ? RUTILE_MLDSA_65_##operation##_WORDS \
                            : RUTILE_MLDSA_87_##operation##_WORDS)
#endif

#define IN RUTILE_MLDSA_IN_RAM

static void wipe_seed(volatile uint8_t *seed)
{
    for (unsigned i = 0; i < RUTILE_MLDSA_SEED_BYTES; i++)
        seed[i] = 0;
}

/* memmove, which a freestanding program may lack. */
static void move(volatile uint8_t *to, const uint8_t *from, size_t bytes)
{
    if ((uintptr_t)to < (uintptr_t)from)
        while (bytes--)
            *to++ = *from++;
    else
        while (bytes--)
            to[bytes] = from[bytes];
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk)
{
    uint32_t workspace[WORDS(KEYGEN)];
    uint8_t seed[RUTILE_MLDSA_SEED_BYTES];
    const int failed = RUTILE_NIST_RANDOMBYTES(seed, sizeof seed) ||
                       rutile_mldsa_keygen(PARAMS, pk, CRYPTO_PUBLICKEYBYTES, sk, CRYPTO_SECRETKEYBYTES, seed,
                                           sizeof seed, workspace, sizeof workspace);
    wipe_seed(seed);
    return -failed;
}

int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                              size_t ctxlen, const uint8_t *sk)
{
    const rutile_mldsa_framing framing = {RUTILE_MLDSA_PURE, IN(ctx), ctxlen};
    uint32_t workspace[WORDS(SIGN)];
    uint8_t seed[RUTILE_MLDSA_SEED_BYTES];
    const int failed = !siglen || (RANDOM_BYTES && RUTILE_NIST_RANDOMBYTES(seed, sizeof seed)) ||
                       rutile_mldsa_sign(PARAMS, sig, CRYPTO_BYTES, IN(sk), CRYPTO_SECRETKEYBYTES, IN(m), mlen,
                                         &framing, RANDOM_BYTES ? seed : NULL, RANDOM_BYTES, workspace,
                                         sizeof workspace);
    wipe_seed(seed);
    if (siglen)
        *siglen = failed ? 0 : CRYPTO_BYTES;
    return -failed;
}

int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                           size_t ctxlen, const uint8_t *pk)
{
    const rutile_mldsa_framing framing = {RUTILE_MLDSA_PURE, IN(ctx), ctxlen};
    uint32_t workspace[WORDS(VERIFY)];
    return -(RUTILE_MLDSA_OK != rutile_mldsa_verify(PARAMS, IN(sig), siglen, IN(pk), CRYPTO_PUBLICKEYBYTES, IN(m),
                                                    mlen, &framing, workspace, sizeof workspace));
}

int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen,
                    const uint8_t *sk)
{
    if (!smlen)
        return -1;
    *smlen = 0;
    if (!sm || (mlen && !m) || mlen > (size_t)-1 - CRYPTO_BYTES)
        return -1;
    move(sm + CRYPTO_BYTES, m, mlen);
    if (crypto_sign_signature_ctx(sm, smlen, sm + CRYPTO_BYTES, mlen, ctx, ctxlen, sk))
        return -1;
    *smlen += mlen;
    return 0;
}

int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *ctx,
                         size_t ctxlen, const uint8_t *pk)
{
    if (!mlen)
        return -1;
    *mlen = 0;
    if (!m || !sm || smlen < CRYPTO_BYTES ||
        crypto_sign_verify_ctx(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, ctx, ctxlen, pk))
        return -1;
    *mlen = smlen - CRYPTO_BYTES;
    move(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk)
{
    return crypto_sign_signature_ctx(sig, siglen, m, mlen, NULL, 0, sk);
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk)
{
    return crypto_sign_verify_ctx(sig, siglen, m, mlen, NULL, 0, pk);
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk)
{
    return crypto_sign_ctx(sm, smlen, m, mlen, NULL, 0, sk);
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk)
{
    return crypto_sign_open_ctx(m, mlen, sm, smlen, NULL, 0, pk);
}

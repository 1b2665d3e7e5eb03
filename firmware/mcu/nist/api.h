/* NIST's crypto_sign interface, in the form that pqm3, pqm4 and PQClean use, for one parameter set.
 *
 * RUTILE_NIST_SET names the set: 44, 65 or 87 for ML-DSA, and 2, 3 or 5 for Dilithium. To link several,
 * compile api.c for each with another RUTILE_NIST_PREFIX, which goes before each function's name.
 *
 * The application provides the generator. It is the function that RUTILE_NIST_RANDOMBYTES names, or else the
 * one that "randombytes.h" declares if that is on the include path, or else randombytes.
 *
 * ML-DSA signatures are hedged and pure. The workspace is on the stack. Each function returns 0, or -1 on any
 * failure. */
#ifndef RUTILE_NIST_API_H
#define RUTILE_NIST_API_H

#include "rutile_mldsa.h"

#define RUTILE_NIST_JOIN(a, b) RUTILE_NIST_JOIN_NOW(a, b)
#define RUTILE_NIST_JOIN_NOW(a, b) a##b
#define RUTILE_NIST_TEXT(a) RUTILE_NIST_TEXT_NOW(a)
#define RUTILE_NIST_TEXT_NOW(a) #a

#if RUTILE_NIST_SET == 44 || RUTILE_NIST_SET == 65 || RUTILE_NIST_SET == 87
#define CRYPTO_ALGNAME "ML-DSA-" RUTILE_NIST_TEXT(RUTILE_NIST_SET)
#define RUTILE_NIST_LENGTHS RUTILE_NIST_JOIN(RUTILE_MLDSA_, RUTILE_NIST_SET)
#elif RUTILE_NIST_SET == 2 || RUTILE_NIST_SET == 3 || RUTILE_NIST_SET == 5
#define CRYPTO_ALGNAME "Dilithium" RUTILE_NIST_TEXT(RUTILE_NIST_SET)
#define RUTILE_NIST_LENGTHS RUTILE_NIST_JOIN(RUTILE_DILITHIUM_, RUTILE_NIST_SET)
#else
#error "Define RUTILE_NIST_SET as 44, 65, 87, 2, 3 or 5."
#endif

#define CRYPTO_PUBLICKEYBYTES RUTILE_NIST_JOIN(RUTILE_NIST_LENGTHS, _PUBLIC_KEY_BYTES)
#define CRYPTO_SECRETKEYBYTES RUTILE_NIST_JOIN(RUTILE_NIST_LENGTHS, _PRIVATE_KEY_BYTES)
#define CRYPTO_BYTES RUTILE_NIST_JOIN(RUTILE_NIST_LENGTHS, _SIGNATURE_BYTES)

#ifdef RUTILE_NIST_PREFIX
#define crypto_sign_keypair RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_keypair)
#define crypto_sign_signature RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_signature)
#define crypto_sign_verify RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_verify)
#define crypto_sign RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign)
#define crypto_sign_open RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_open)
#define crypto_sign_signature_ctx RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_signature_ctx)
#define crypto_sign_verify_ctx RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_verify_ctx)
#define crypto_sign_ctx RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_ctx)
#define crypto_sign_open_ctx RUTILE_NIST_JOIN(RUTILE_NIST_PREFIX, crypto_sign_open_ctx)
#endif

/* The frameworks' header gives the generator another link name. */
#if !defined(RUTILE_NIST_RANDOMBYTES) && defined(__has_include)
#if __has_include("randombytes.h")
#include "randombytes.h"
#define RUTILE_NIST_GENERATOR_IS_DECLARED
#endif
#endif
#ifndef RUTILE_NIST_RANDOMBYTES
#define RUTILE_NIST_RANDOMBYTES randombytes
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifndef RUTILE_NIST_GENERATOR_IS_DECLARED
/* Returns 0 once it has filled the buffer. */
int RUTILE_NIST_RANDOMBYTES(uint8_t *out, size_t bytes);
#endif

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk);

/* A signed message is the signature and then the message. `m` and `sm` may overlap. */
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);

/* The same four with a context of up to 255 bytes, which for Dilithium must be empty. */
int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                              size_t ctxlen, const uint8_t *sk);
int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                           size_t ctxlen, const uint8_t *pk);
int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen,
                    const uint8_t *sk);
int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *ctx,
                         size_t ctxlen, const uint8_t *pk);

#ifdef __cplusplus
}
#endif

#endif

/* The crypto_sign interface, against the library's own. RUTILE_NIST_SET comes from the build. */
#define RUTILE_NIST_PREFIX tested_
#include "../nist/api.c"

#include "check.h"

#define LENGTH 59

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], m[LENGTH], sm[CRYPTO_BYTES + LENGTH];
static uint8_t expected_pk[sizeof pk], expected_sk[sizeof sk], expected[CRYPTO_BYTES], drawn[32];
static uint32_t workspace[WORDS(SIGN)];
static int generator_status;

int randombytes(uint8_t *out, size_t bytes)
{
    CHECK(bytes == sizeof drawn);
    random_bytes(drawn, sizeof drawn);
    move(out, drawn, bytes);
    return generator_status;
}

/* Dilithium has no context. */
static void test_context(size_t bytes)
{
    static uint8_t context[256];
    const rutile_mldsa_framing framing = {RUTILE_MLDSA_PURE, context, bytes};
    const bool is_allowed = RUTILE_NIST_SET > 5 && bytes < 256;
    size_t length;

    random_bytes(context, sizeof context);
    CHECK(tested_crypto_sign_ctx(sm, &length, m, LENGTH, context, bytes, sk) == (is_allowed ? 0 : -1));
    CHECK(length == (is_allowed ? sizeof sm : 0));
    if (!is_allowed)
        return;
    CHECK(rutile_mldsa_verify(PARAMS, sm, CRYPTO_BYTES, pk, sizeof pk, m, LENGTH, &framing, workspace,
                              sizeof workspace) == RUTILE_MLDSA_OK);
    CHECK(tested_crypto_sign_verify_ctx(sm, CRYPTO_BYTES, m, LENGTH, context, bytes, pk) == 0);
    CHECK(tested_crypto_sign_verify_ctx(sm, CRYPTO_BYTES, m, LENGTH, context, bytes - 1, pk) == -1);
    CHECK(tested_crypto_sign_open_ctx(sm, &length, sm, sizeof sm, context, bytes, pk) == 0 && length == LENGTH);
}

int main(void)
{
    size_t length;
    random_bytes(m, LENGTH);
    CHECK(tested_crypto_sign_keypair(pk, sk) == 0);
    rutile_mldsa_keygen(PARAMS, expected_pk, sizeof pk, expected_sk, sizeof sk, drawn, 32, workspace, sizeof workspace);
    CHECK(are_equal(pk, expected_pk, sizeof pk) && are_equal(sk, expected_sk, sizeof sk));

    /* In place, as pqm3's tests do it. */
    move(sm, m, LENGTH);
    CHECK(crypto_sign(sm, &length, sm, LENGTH, sk) == 0 && length == sizeof sm);
    rutile_mldsa_sign(PARAMS, expected, sizeof expected, sk, sizeof sk, m, LENGTH, NULL, drawn, 32, workspace,
                      sizeof workspace);
    CHECK(are_equal(sm, expected, sizeof expected) && are_equal(sm + CRYPTO_BYTES, m, LENGTH));
    CHECK(crypto_sign_verify(sm, CRYPTO_BYTES, m, LENGTH, pk) == 0);
    CHECK(crypto_sign_verify(sm, CRYPTO_BYTES + 1, m, LENGTH, pk) == -1);
    CHECK(crypto_sign_open(sm, &length, sm, sizeof sm - 1, pk) == -1 && length == 0);
    CHECK(crypto_sign_open(sm, &length, sm, CRYPTO_BYTES - 1, pk) == -1);
    CHECK(crypto_sign_open(sm, &length, sm, sizeof sm, pk) == 0 && length == LENGTH && are_equal(sm, m, LENGTH));
    CHECK(crypto_sign(sm, &length, m, SIZE_MAX, sk) == -1 && length == 0);

    test_context(1), test_context(255), test_context(256);

    generator_status = 1;
    CHECK(crypto_sign_keypair(pk, sk) == -1);
    CHECK(crypto_sign_signature(sm, &length, m, LENGTH, sk) == (CRYPTO_ALGNAME[0] == 'M' ? -1 : 0));
    return finish();
}

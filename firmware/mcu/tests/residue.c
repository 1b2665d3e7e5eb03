/* No call leaves anything of the message, its context, mu or the signature on the stack (FIPS 204, section
 * 3.6.3). Each call is made for two messages, and must leave the same bytes behind for both. */
#include "check.h"

#define SET (&rutile_mldsa_44)
#define IN RUTILE_MLDSA_IN_RAM
#define STACK_BYTES (sizeof(void *) == 2 ? 1500 : 8192)

enum { SIGN, VERIFY, BEGIN, UPDATE, FINISH, VERIFY_MU, CARELESS_COPY, CALLS };

static uint8_t public_key[RUTILE_MLDSA_44_PUBLIC_KEY_BYTES], private_key[RUTILE_MLDSA_44_PRIVATE_KEY_BYTES];
static uint8_t signature[RUTILE_MLDSA_44_SIGNATURE_BYTES], mu[RUTILE_MLDSA_MU_BYTES], message[150];
static uint32_t workspace[RUTILE_MLDSA_44_SIGN_WORDS], left[2][CALLS];
static rutile_mldsa_stream stream;

/* In memory, since a callee would save a register that held them. */
static volatile uint8_t pass, call;
static volatile uint32_t digest;

/* Hashes the stack below the caller, and clears it. */
static RUTILE_NOINLINE void sweep(void)
{
    uint8_t below[STACK_BYTES];
    volatile uint8_t *byte;
    __asm__ volatile("" : "=r"(byte), "=m"(below) : "0"(below));
    digest = 0;
    for (size_t i = 0; i < sizeof below; i++)
        digest = 33 * digest + byte[i], byte[i] = 0;
}

static RUTILE_NOINLINE bool copy_carelessly(void)
{
    volatile uint8_t copy[64];
    for (unsigned i = 0; i < sizeof copy; i++)
        copy[i] = message[i];
    return copy[0] != message[0];
}

static RUTILE_NOINLINE bool call_fails(void)
{
    const rutile_mldsa_framing framing = {RUTILE_MLDSA_PURE, IN(message), 100};
    if (call == SIGN)
        return rutile_mldsa_sign(SET, signature, sizeof signature, IN(private_key), sizeof private_key, IN(message),
                                 sizeof message, &framing, NULL, 0, workspace, sizeof workspace);
    if (call == VERIFY)
        return rutile_mldsa_verify(SET, IN(signature), sizeof signature, IN(public_key), sizeof public_key,
                                   IN(message), sizeof message, &framing, workspace, sizeof workspace);
    if (call == BEGIN)
        return rutile_mldsa_begin_with_public_key(&stream, SET, IN(public_key), sizeof public_key, &framing);
    if (call == UPDATE)
        return rutile_mldsa_update(&stream, IN(message), sizeof message);
    if (call == FINISH)
        return rutile_mldsa_finish(&stream, mu, sizeof mu);
    if (call == VERIFY_MU)
        return rutile_mldsa_verify_mu(SET, IN(signature), sizeof signature, IN(public_key), sizeof public_key, mu,
                                      sizeof mu, workspace, sizeof workspace);
    return copy_carelessly();
}

static RUTILE_NOINLINE void draw_message(void)
{
    random_bytes(message, sizeof message);
}

static RUTILE_NOINLINE void record(bool has_failed)
{
    CHECK(!has_failed);
    left[pass][call] = digest;
}

int main(void)
{
    CHECK(!rutile_mldsa_keygen(SET, public_key, sizeof public_key, private_key, sizeof private_key, mu,
                               RUTILE_MLDSA_SEED_BYTES, workspace, sizeof workspace));
    for (pass = 0; pass < 2; pass++) {
        draw_message();
        for (call = 0; call < CALLS; call++) {
            static volatile bool has_failed;
            sweep();
            has_failed = call_fails();
            sweep();
            record(has_failed);
        }
    }
    CHECK(left[0][SIGN] == left[1][SIGN]);
    CHECK(left[0][VERIFY] == left[1][VERIFY]);
    CHECK(left[0][BEGIN] == left[1][BEGIN]);
    CHECK(left[0][UPDATE] == left[1][UPDATE]);
    CHECK(left[0][FINISH] == left[1][FINISH]);
    CHECK(left[0][VERIFY_MU] == left[1][VERIFY_MU]);
    CHECK(left[0][CARELESS_COPY] != left[1][CARELESS_COPY]);
    return finish();
}

/* Signing with a cap of two attempts, which most messages exceed. */
#define RUTILE_MLDSA_MAX_ATTEMPTS 2
#define rutile_mldsa_sign capped_sign
#define rutile_mldsa_sign_mu capped_sign_mu
#define rutile_mldsa_sign_and_verify capped_sign_and_verify
#define rutile_mldsa_sign_and_verify_mu capped_sign_and_verify_mu
#include "sign.c"

#include "check.h"

static uint8_t public_key[RUTILE_MLDSA_44_PUBLIC_KEY_BYTES], private_key[RUTILE_MLDSA_44_PRIVATE_KEY_BYTES];
static uint8_t signature[RUTILE_MLDSA_44_SIGNATURE_BYTES], mu[RUTILE_MLDSA_MU_BYTES];
static uint32_t workspace[RUTILE_MLDSA_44_SIGN_WORDS], zeros[RUTILE_MLDSA_44_SIGN_WORDS];

int main(void)
{
    unsigned exhausted = 0;
    CHECK(rutile_mldsa_keygen(&rutile_mldsa_44, public_key, sizeof public_key, private_key, sizeof private_key, mu,
                              RUTILE_MLDSA_SEED_BYTES, workspace, sizeof workspace) == RUTILE_MLDSA_OK);
    for (mu[0] = 0; mu[0] < 16; mu[0]++) {
        uint16_t attempts;
        const rutile_mldsa_status status =
            capped_sign_mu(&rutile_mldsa_44, signature, sizeof signature, private_key, sizeof private_key, mu,
                           sizeof mu, NULL, 0, workspace, sizeof workspace, &attempts);
        CHECK(are_equal(workspace, zeros, sizeof workspace));
        if (status == RUTILE_MLDSA_OK)
            continue;
        exhausted++;
        CHECK(status == RUTILE_MLDSA_ATTEMPTS_EXHAUSTED && attempts == 2);
        CHECK(are_equal(signature, zeros, sizeof signature));
    }
    CHECK(exhausted > 0 && exhausted < 16);
    return finish();
}

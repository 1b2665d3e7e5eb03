/* A device makes an ML-DSA-44 key and signs a report. A verifier then checks the report as it arrives, in
 * pieces. The program needs no C library. */
#include "board.h"
#include "rutile_mldsa.h"

#define SAY(text) board_reply(text "\n", sizeof text)

static uint8_t public_key[RUTILE_MLDSA_44_PUBLIC_KEY_BYTES];
static uint8_t private_key[RUTILE_MLDSA_44_PRIVATE_KEY_BYTES];
static uint8_t signature[RUTILE_MLDSA_44_SIGNATURE_BYTES];
static uint32_t workspace[RUTILE_MLDSA_44_SIGN_WORDS];

static uint8_t report[] = "boot 41: firmware 2.7.0, debug port locked";
static const uint8_t context[] = "attestation";
static const rutile_mldsa_framing framing = {RUTILE_MLDSA_PURE, context, sizeof context - 1};

/* NOT RANDOM. A product fills this from its chip's random number generator, afresh for each use. */
static const uint8_t entropy[RUTILE_MLDSA_SEED_BYTES] = {1, 2, 3};

static rutile_mldsa_status verify_in_pieces(void)
{
    rutile_mldsa_stream stream;
    uint8_t mu[RUTILE_MLDSA_MU_BYTES];

    /* An error closes the stream, so checking the last call is enough. */
    rutile_mldsa_begin_with_public_key(&stream, &rutile_mldsa_44, public_key, sizeof public_key, &framing);
    rutile_mldsa_update(&stream, report, 16);
    rutile_mldsa_update(&stream, report + 16, sizeof report - 16);
    const rutile_mldsa_status status = rutile_mldsa_finish(&stream, mu, sizeof mu);
    if (status != RUTILE_MLDSA_OK)
        return status;
    return rutile_mldsa_verify_mu(&rutile_mldsa_44, signature, sizeof signature, public_key, sizeof public_key, mu,
                                  sizeof mu, workspace, sizeof workspace);
}

int main(void)
{
    if (rutile_mldsa_keygen(&rutile_mldsa_44, public_key, sizeof public_key, private_key, sizeof private_key,
                            entropy, sizeof entropy, workspace, sizeof workspace) != RUTILE_MLDSA_OK ||
        rutile_mldsa_sign(&rutile_mldsa_44, signature, sizeof signature, private_key, sizeof private_key, report,
                          sizeof report, &framing, entropy, sizeof entropy, workspace,
                          sizeof workspace) != RUTILE_MLDSA_OK) {
        SAY("signing failed");
        return 1;
    }

    board_start();
    const rutile_mldsa_status verdict = verify_in_pieces();
    board_stop();
    if (verdict == RUTILE_MLDSA_OK)
        SAY("the report is genuine");

    report[6] ^= 1;
    if (verify_in_pieces() == RUTILE_MLDSA_INVALID_SIGNATURE)
        SAY("the altered report is refused");
    return 0;
}

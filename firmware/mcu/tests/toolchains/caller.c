/* A small user of the library, in what C99 and C++98 share. If it can sign with the key of the
 * zero seed, it replies with the last 16 bytes of the public key. */
#include "rutile_mldsa.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "board.h"
int main(void);
#ifdef __cplusplus
}
#endif

static uint8_t public_key[RUTILE_MLDSA_44_PUBLIC_KEY_BYTES], private_key[RUTILE_MLDSA_44_PRIVATE_KEY_BYTES];
static uint8_t signature[RUTILE_MLDSA_44_SIGNATURE_BYTES], seed[RUTILE_MLDSA_SEED_BYTES];
static uint32_t workspace[RUTILE_MLDSA_44_SIGN_WORDS];

int main(void)
{
    if (!rutile_mldsa_keygen(&rutile_mldsa_44, public_key, sizeof public_key, private_key, sizeof private_key, seed,
                             sizeof seed, workspace, sizeof workspace) &&
        !rutile_mldsa_sign_and_verify(&rutile_mldsa_44, signature, sizeof signature, RUTILE_MLDSA_IN_RAM(private_key),
                                      sizeof private_key, RUTILE_MLDSA_IN_RAM(public_key), sizeof public_key,
                                      RUTILE_MLDSA_IN_RAM("hello") + 1, 4, NULL, NULL, 0, workspace, sizeof workspace))
        board_reply(public_key + sizeof public_key - 16, 16);
    board_exit();
    return 0;
}

#include "params.h"

/* k, l, eta, tau, omega, eta_bits, z_bits, w1_bits */
#define LEVEL_2 4, 4, 2, 39, 80, 3, 18, 6
#define LEVEL_3 6, 5, 4, 49, 55, 4, 20, 4
#define LEVEL_5 8, 7, 2, 60, 75, 3, 20, 4

/* tr_bytes, c_tilde_bytes, is_round3 */
#define FIPS_204(lambda) 64, (lambda) / 4, false
#define ROUND_3 32, 32, true

#define LENGTHS(set) \
    RUTILE_##set##_PUBLIC_KEY_BYTES, RUTILE_##set##_PRIVATE_KEY_BYTES, RUTILE_##set##_SIGNATURE_BYTES

const rutile_mldsa_params rutile_mldsa_44 = {LEVEL_2, FIPS_204(128), LENGTHS(MLDSA_44)};
const rutile_mldsa_params rutile_mldsa_65 = {LEVEL_3, FIPS_204(192), LENGTHS(MLDSA_65)};
const rutile_mldsa_params rutile_mldsa_87 = {LEVEL_5, FIPS_204(256), LENGTHS(MLDSA_87)};
const rutile_mldsa_params rutile_dilithium_2 = {LEVEL_2, ROUND_3, LENGTHS(DILITHIUM_2)};
const rutile_mldsa_params rutile_dilithium_3 = {LEVEL_3, ROUND_3, LENGTHS(DILITHIUM_3)};
const rutile_mldsa_params rutile_dilithium_5 = {LEVEL_5, ROUND_3, LENGTHS(DILITHIUM_5)};

size_t rutile_mldsa_public_key_bytes(const rutile_mldsa_params *params)
{
    return params ? params->public_key_bytes : 0;
}

size_t rutile_mldsa_private_key_bytes(const rutile_mldsa_params *params)
{
    return params ? params->private_key_bytes : 0;
}

size_t rutile_mldsa_signature_bytes(const rutile_mldsa_params *params)
{
    return params ? params->signature_bytes : 0;
}

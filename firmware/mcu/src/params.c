#include "params.h"

#define LEVEL_2 .k = 4, .l = 4, .eta = 2, .tau = 39, .omega = 80, .eta_bits = 3, .z_bits = 18, .w1_bits = 6
#define LEVEL_3 .k = 6, .l = 5, .eta = 4, .tau = 49, .omega = 55, .eta_bits = 4, .z_bits = 20, .w1_bits = 4
#define LEVEL_5 .k = 8, .l = 7, .eta = 2, .tau = 60, .omega = 75, .eta_bits = 3, .z_bits = 20, .w1_bits = 4

#define FIPS_204(lambda) .tr_bytes = 64, .c_tilde_bytes = (lambda) / 4, .is_round3 = false
#define ROUND_3 .tr_bytes = 32, .c_tilde_bytes = 32, .is_round3 = true

#define LENGTHS(set)                                        \
    .public_key_bytes = RUTILE_##set##_PUBLIC_KEY_BYTES,    \
    .private_key_bytes = RUTILE_##set##_PRIVATE_KEY_BYTES,  \
    .signature_bytes = RUTILE_##set##_SIGNATURE_BYTES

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

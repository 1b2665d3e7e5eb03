/* Key generation (algorithm 6). */
#include "matrix.h"
#include "memory.h"

#define EACH_NIBBLE UINT32_C(0x11111111)
#define PIECE 32 /* coefficients that fit work->block */

/* RejBoundedPoly (algorithm 31). Gives eta minus each coefficient, which is how a key stores it. */
static void sample_secret(rutile_work *work, const rutile_mldsa_params *p, unsigned index)
{
    /* Half-bytes from 15 (eta = 2) or from 9 (eta = 4) are rejected; with eta = 2, the rest count modulo 5. */
    const uint32_t gap_to_16 = p->eta == 2 ? EACH_NIBBLE : 7 * EACH_NIBBLE;
    const unsigned fifth = p->eta == 2 ? 13 : 0; /* in 64ths */
    int32_t *out = (int32_t *)work->scratch.table, *end = out + RUTILE_N;

    rutile_shake_seed(&work->sponge, RUTILE_SHAKE256_RATE, work->rho_prime, sizeof work->rho_prime,
                      (uint16_t)index);
    while (out < end) {
        rutile_shake_squeeze(&work->sponge, work->block.bytes, RUTILE_SHAKE256_RATE);
        for (unsigned i = 0; i < RUTILE_SHAKE256_RATE / 4; i++) {
            uint32_t nibbles = work->block.words[i];
            work->list.rejected[i] = ((nibbles & 7 * EACH_NIBBLE) + gap_to_16) & nibbles & 8 * EACH_NIBBLE;
        }
        rutile_declassify(work->list.rejected, sizeof work->list.rejected);

        /* The scratch space has room for one coefficient too many. */
        const uint8_t *rejected = (const uint8_t *)work->list.rejected;
        for (unsigned i = 0; i < RUTILE_SHAKE256_RATE && out < end; i++) {
            unsigned low = work->block.bytes[i] & 15u, high = work->block.bytes[i] >> 4;
            if (!(rejected[i] & 0x08))
                *out++ = (int32_t)(low - 5 * (low * fifth >> 6));
            if (!(rejected[i] & 0x80))
                *out++ = (int32_t)(high - 5 * (high * fifth >> 6));
        }
    }
}

/* Writes s1 and s2 to the private key, and leaves A * s1 in the sums. */
static void make_secrets(rutile_work *work, const rutile_mldsa_params *p, uint8_t *private_key)
{
    int32_t *poly = work->scratch.poly;
    rutile_matrix_clear_sums(work, p);
    for (unsigned index = 0; index < rutile_secret_count(p); index++) {
        uint8_t *packed = private_key + rutile_secret_offset(p, index);
        sample_secret(work, p, index);
        rutile_pack(packed, poly, RUTILE_N, p->eta_bits);
        if (index < p->l) {
            rutile_unpack(poly, RUTILE_MLDSA_IN_RAM(packed), RUTILE_N, p->eta_bits, p->eta);
            rutile_ntt(poly);
            rutile_matrix_add_column(work, p, index, NULL);
        }
    }
}

/* Adds s2 to a row, and splits it into t1 and t0 (Power2Round, algorithm 35). */
static void split_row(rutile_work *work, const rutile_mldsa_params *p, unsigned row, uint8_t *public_key,
                      uint8_t *private_key)
{
    const int32_t half = INT32_C(1) << (RUTILE_T0_BITS - 1);
    const uint8_t *s2 = private_key + rutile_secret_offset(p, p->l + row);
    uint8_t *t1 = public_key + rutile_t1_offset(row), *t0 = private_key + rutile_t0_offset(p, row);
    int32_t *high = work->scratch.poly, *low = work->block.coefficients;

    rutile_read_sum(high, &work->sums[row]);
    rutile_intt(high);
    for (unsigned done = 0; done < RUTILE_N; done += PIECE) {
        rutile_unpack(low, RUTILE_MLDSA_IN_RAM(s2 + done / 8 * p->eta_bits), PIECE, p->eta_bits, p->eta);
        for (unsigned i = 0; i < PIECE; i++) {
            int32_t rounded = rutile_freeze(high[done + i] + low[i]) + half - 1;
            /* In two steps, which an 8-bit chip does without a loop. */
            high[done + i] = (uint16_t)((uint32_t)rounded >> 8) >> (RUTILE_T0_BITS - 8);
            low[i] = ~rounded & (2 * half - 1); /* 2^12 - t0 */
        }
        rutile_pack(t0 + done / 8 * RUTILE_T0_BITS, low, PIECE, RUTILE_T0_BITS);
    }
    rutile_pack(t1, high, RUTILE_N, RUTILE_T1_BITS);
}

static RUTILE_NOINLINE void generate(rutile_work *work, const rutile_mldsa_params *p, uint8_t *public_key,
                                     uint8_t *private_key, const uint8_t *seed)
{
    rutile_mldsa_sponge *sponge = &work->sponge;
    const uint8_t dimensions[2] = {p->k, p->l};

    rutile_shake_start(sponge, RUTILE_SHAKE256_RATE);
    rutile_shake_absorb(sponge, seed, RUTILE_MLDSA_SEED_BYTES);
    rutile_shake_absorb(sponge, dimensions, p->is_round3 ? 0 : sizeof dimensions);
    rutile_shake_pad(sponge);
    rutile_shake_squeeze(sponge, work->rho, sizeof work->rho);
    rutile_shake_squeeze(sponge, work->rho_prime, sizeof work->rho_prime);
    rutile_shake_squeeze(sponge, private_key + RUTILE_KEY_OFFSET, RUTILE_KEY_BYTES);
    rutile_declassify(work->rho, sizeof work->rho);
    rutile_copy(public_key, RUTILE_MLDSA_IN_RAM(work->rho), sizeof work->rho);
    rutile_copy(private_key, RUTILE_MLDSA_IN_RAM(work->rho), sizeof work->rho);

    make_secrets(work, p, private_key);
    for (unsigned row = 0; row < p->k; row++)
        split_row(work, p, row, public_key, private_key);
    rutile_shake256(sponge, private_key + RUTILE_TR_OFFSET, p->tr_bytes, RUTILE_MLDSA_IN_RAM(public_key),
                    p->public_key_bytes);
}

rutile_mldsa_status rutile_mldsa_keygen(const rutile_mldsa_params *params,
                                        uint8_t *public_key, size_t public_key_bytes,
                                        uint8_t *private_key, size_t private_key_bytes,
                                        const uint8_t *seed, size_t seed_bytes,
                                        uint32_t *workspace, size_t workspace_bytes)
{
    if (!params)
        return RUTILE_MLDSA_BAD_ARGUMENT;
    const size_t words = RUTILE_MLDSA_KEYGEN_WORDS((size_t)params->k);
    rutile_mldsa_status status = rutile_work_check(workspace, workspace_bytes, words);
    if (!public_key || !private_key || !seed)
        status = RUTILE_MLDSA_BAD_ARGUMENT;
    else if (public_key_bytes != params->public_key_bytes || private_key_bytes != params->private_key_bytes ||
             seed_bytes != RUTILE_MLDSA_SEED_BYTES)
        status = RUTILE_MLDSA_BAD_LENGTH;
    if (status == RUTILE_MLDSA_OK) {
        generate((rutile_work *)workspace, params, public_key, private_key, seed);
        rutile_wipe_stack();
    }
    rutile_work_wipe(workspace, workspace_bytes, words);
    return status;
}

/* SHAKE128 and SHAKE256 (FIPS 202): start, absorb, pad, squeeze. */
#ifndef RUTILE_SHAKE_H
#define RUTILE_SHAKE_H

#include "backend.h"

#define RUTILE_SHAKE128_RATE 168
#define RUTILE_SHAKE256_RATE 136
#define RUTILE_LANE_BYTES 8

void rutile_shake_start(rutile_mldsa_sponge *sponge, unsigned rate);
void rutile_shake_absorb(rutile_mldsa_sponge *sponge, const uint8_t *in, size_t bytes);
void rutile_shake_absorb_input(rutile_mldsa_sponge *sponge, rutile_mldsa_input in, size_t bytes);
void rutile_shake_pad(rutile_mldsa_sponge *sponge);

/* `bytes` is a multiple of 8. A block is computed only when its first lane is wanted. */
void rutile_shake_squeeze(rutile_mldsa_sponge *sponge, uint8_t *out, size_t bytes);

/* Starts, absorbs a seed of whole lanes and a little-endian nonce, and pads. Both fit in one block. */
void rutile_shake_seed(rutile_mldsa_sponge *sponge, unsigned rate, const uint8_t *seed, size_t seed_bytes,
                       uint16_t nonce);

/* The first bytes of SHAKE256(in). */
void rutile_shake256(rutile_mldsa_sponge *sponge, uint8_t *out, size_t out_bytes, rutile_mldsa_input in,
                     size_t in_bytes);

#endif

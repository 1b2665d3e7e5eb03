#include "message.h"

#include "memory.h"
#include "shake.h"

/* A stream of zeros, as a wipe leaves it, is closed. */
enum { CLOSED, TAKING_MESSAGE, TAKING_DIGEST };

static rutile_mldsa_status close_stream(rutile_mldsa_stream *stream, rutile_mldsa_status status)
{
    if (stream) {
        rutile_shake_start(&stream->sponge, 0);
        stream->phase = CLOSED;
        stream->digest_bytes_due = 0;
    }
    return status;
}

static bool is_open(const rutile_mldsa_stream *stream)
{
    return stream && (stream->phase == TAKING_MESSAGE || stream->phase == TAKING_DIGEST);
}

/* Zero for a mode that is not a hash function. */
static uint8_t digest_bytes(rutile_mldsa_mode mode)
{
    if (mode == RUTILE_MLDSA_SHA2_224 || mode == RUTILE_MLDSA_SHA2_512_224 || mode == RUTILE_MLDSA_SHA3_224)
        return 28;
    if (mode == RUTILE_MLDSA_SHA2_256 || mode == RUTILE_MLDSA_SHA2_512_256 || mode == RUTILE_MLDSA_SHA3_256 ||
        mode == RUTILE_MLDSA_SHAKE128)
        return 32;
    if (mode == RUTILE_MLDSA_SHA2_384 || mode == RUTILE_MLDSA_SHA3_384)
        return 48;
    if (mode == RUTILE_MLDSA_SHA2_512 || mode == RUTILE_MLDSA_SHA3_512 || mode == RUTILE_MLDSA_SHAKE256)
        return 64;
    return 0;
}

/* Absorbs tr and the part of M' that precedes the message. */
static rutile_mldsa_status open_stream(rutile_mldsa_stream *stream, const rutile_mldsa_params *p,
                                       rutile_mldsa_input tr, const rutile_mldsa_framing *framing)
{
    const rutile_mldsa_mode mode = framing ? framing->mode : RUTILE_MLDSA_PURE;
    const size_t context_bytes = framing ? framing->context_bytes : 0;
    const uint8_t due = digest_bytes(mode);
    const bool is_bare = p->is_round3 || mode == RUTILE_MLDSA_INTERNAL;
    rutile_mldsa_sponge *sponge = &stream->sponge;

    if (due ? p->is_round3 : mode != RUTILE_MLDSA_PURE && mode != RUTILE_MLDSA_INTERNAL)
        return close_stream(stream, RUTILE_MLDSA_BAD_ARGUMENT);
    if (context_bytes > (is_bare ? 0u : RUTILE_MLDSA_MAX_CONTEXT_BYTES))
        return close_stream(stream, RUTILE_MLDSA_BAD_CONTEXT);
    if (context_bytes && !rutile_is_input(framing->context))
        return close_stream(stream, RUTILE_MLDSA_BAD_ARGUMENT);

    rutile_shake_start(sponge, RUTILE_SHAKE256_RATE);
    rutile_shake_absorb_input(sponge, tr, p->tr_bytes);
    if (!is_bare) {
        const uint8_t header[2] = {due != 0, (uint8_t)context_bytes};
        rutile_shake_absorb(sponge, header, sizeof header);
    }
    if (context_bytes)
        rutile_shake_absorb_input(sponge, framing->context, context_bytes);
    if (due) {
        /* 2.16.840.1.101.3.4.2.mode, in DER */
        const uint8_t oid[11] = {6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 2, (uint8_t)mode};
        rutile_shake_absorb(sponge, oid, sizeof oid);
    }
    rutile_wipe_hash_stack();
    stream->phase = due ? TAKING_DIGEST : TAKING_MESSAGE;
    stream->digest_bytes_due = due;
    return RUTILE_MLDSA_OK;
}

rutile_mldsa_status rutile_mldsa_begin_with_public_key(rutile_mldsa_stream *stream,
                                                       const rutile_mldsa_params *params,
                                                       rutile_mldsa_input public_key, size_t public_key_bytes,
                                                       const rutile_mldsa_framing *framing)
{
    uint8_t tr[64];
    if (!stream || !params || !rutile_is_input(public_key))
        return close_stream(stream, RUTILE_MLDSA_BAD_ARGUMENT);
    if (public_key_bytes != params->public_key_bytes)
        return close_stream(stream, RUTILE_MLDSA_BAD_LENGTH);
    rutile_shake256(&stream->sponge, tr, params->tr_bytes, public_key, public_key_bytes);
    const rutile_mldsa_status status = open_stream(stream, params, RUTILE_MLDSA_IN_RAM(tr), framing);
    rutile_wipe(tr, sizeof tr);
    return status;
}

rutile_mldsa_status rutile_mldsa_begin_with_private_key(rutile_mldsa_stream *stream,
                                                        const rutile_mldsa_params *params,
                                                        rutile_mldsa_input private_key, size_t private_key_bytes,
                                                        const rutile_mldsa_framing *framing)
{
    if (!stream || !params || !rutile_is_input(private_key))
        return close_stream(stream, RUTILE_MLDSA_BAD_ARGUMENT);
    if (private_key_bytes != params->private_key_bytes)
        return close_stream(stream, RUTILE_MLDSA_BAD_LENGTH);
    return open_stream(stream, params, private_key + RUTILE_TR_OFFSET, framing);
}

rutile_mldsa_status rutile_mldsa_update(rutile_mldsa_stream *stream, rutile_mldsa_input piece, size_t piece_bytes)
{
    if (!is_open(stream) || (piece_bytes && !rutile_is_input(piece)))
        return close_stream(stream, RUTILE_MLDSA_BAD_ARGUMENT);
    if (stream->phase == TAKING_DIGEST) {
        if (piece_bytes > stream->digest_bytes_due)
            return close_stream(stream, RUTILE_MLDSA_BAD_LENGTH);
        stream->digest_bytes_due = (uint8_t)(stream->digest_bytes_due - piece_bytes);
    }
    rutile_shake_absorb_input(&stream->sponge, piece, piece_bytes);
    rutile_wipe_hash_stack();
    return RUTILE_MLDSA_OK;
}

rutile_mldsa_status rutile_mldsa_finish(rutile_mldsa_stream *stream, uint8_t *mu, size_t mu_bytes)
{
    if (!is_open(stream) || !mu)
        return close_stream(stream, RUTILE_MLDSA_BAD_ARGUMENT);
    if (mu_bytes != RUTILE_MLDSA_MU_BYTES || stream->digest_bytes_due)
        return close_stream(stream, RUTILE_MLDSA_BAD_LENGTH);
    rutile_shake_pad(&stream->sponge);
    rutile_shake_squeeze(&stream->sponge, mu, mu_bytes);
    rutile_wipe_hash_stack();
    return close_stream(stream, RUTILE_MLDSA_OK);
}

/* `status` is that of beginning the stream. */
RUTILE_INLINE rutile_mldsa_status hash_rest(rutile_mldsa_status status, rutile_mldsa_stream *stream,
                                            rutile_mldsa_input message, size_t message_bytes, uint8_t *mu)
{
    if (status == RUTILE_MLDSA_OK)
        status = rutile_mldsa_update(stream, message, message_bytes);
    if (status == RUTILE_MLDSA_OK)
        status = rutile_mldsa_finish(stream, mu, RUTILE_MLDSA_MU_BYTES);
    return status;
}

RUTILE_NOINLINE rutile_mldsa_status rutile_mu_by_public_key(uint8_t *mu, const rutile_mldsa_params *params,
                                                            rutile_mldsa_input key, size_t key_bytes,
                                                            rutile_mldsa_input message, size_t message_bytes,
                                                            const rutile_mldsa_framing *framing)
{
    rutile_mldsa_stream stream;
    return hash_rest(rutile_mldsa_begin_with_public_key(&stream, params, key, key_bytes, framing), &stream, message,
                     message_bytes, mu);
}

RUTILE_NOINLINE rutile_mldsa_status rutile_mu_by_private_key(uint8_t *mu, const rutile_mldsa_params *params,
                                                             rutile_mldsa_input key, size_t key_bytes,
                                                             rutile_mldsa_input message, size_t message_bytes,
                                                             const rutile_mldsa_framing *framing)
{
    rutile_mldsa_stream stream;
    return hash_rest(rutile_mldsa_begin_with_private_key(&stream, params, key, key_bytes, framing), &stream, message,
                     message_bytes, mu);
}

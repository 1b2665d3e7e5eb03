/* The public functions, on the host: framing, streams, every refusal, and the wiping of the workspace.
 * The vector files establish what a signature of M' is. These tests build M' themselves. */
#include <stdlib.h>
#include <string.h>

#include "check.h"

#define OK RUTILE_MLDSA_OK
#define MOST_WORDS RUTILE_MLDSA_87_SIGN_WORDS

static const rutile_mldsa_params *set;
static uint8_t *public_key, *private_key, *signature, seed[33], message[600], context[256];
static uint32_t *workspace;

/* The lengths and pointers of the next call, which a test spoils one at a time. */
static struct {
    size_t public_key, private_key, signature, seed, message, workspace;
    const uint8_t *random;
    rutile_mldsa_framing framing;
} call, sound;

static bool is_zero(const void *memory, size_t bytes)
{
    const uint8_t *next = memory;
    while (bytes && !*next)
        bytes--, next++;
    return !bytes;
}

/* Exactly as large as the call says, and dirty. */
static void open_workspace(size_t words)
{
    call.workspace += 4 * words;
    workspace = memset(malloc(call.workspace), 0xEE, call.workspace);
}

static rutile_mldsa_status close_workspace(rutile_mldsa_status status)
{
    CHECK(is_zero(workspace, call.workspace / 4 * 4));
    free(workspace);
    call = sound;
    return status;
}

static const size_t *words;

static rutile_mldsa_status keygen(void)
{
    open_workspace(words[0]);
    return close_workspace(rutile_mldsa_keygen(set, public_key, call.public_key, private_key, call.private_key,
                                               call.random, call.seed, workspace, call.workspace));
}

static rutile_mldsa_status sign(const uint8_t *text)
{
    open_workspace(words[1]);
    return close_workspace(rutile_mldsa_sign(set, signature, call.signature, private_key, call.private_key, text,
                                             call.message, &call.framing, call.random, call.seed, workspace,
                                             call.workspace));
}

static rutile_mldsa_status verify(const uint8_t *text)
{
    open_workspace(words[2]);
    return close_workspace(rutile_mldsa_verify(set, signature, call.signature, public_key, call.public_key, text,
                                               call.message, &call.framing, workspace, call.workspace));
}

#define WITH(change, operation) (call.change, operation)

static void test_lengths(void)
{
    for (size_t off = SIZE_MAX; off != 3; off += 2) { /* one short, then one long */
        CHECK(WITH(public_key += off, keygen()) == RUTILE_MLDSA_BAD_LENGTH);
        CHECK(WITH(private_key += off, keygen()) == RUTILE_MLDSA_BAD_LENGTH);
        CHECK(WITH(seed += off, keygen()) == RUTILE_MLDSA_BAD_LENGTH);
        CHECK(WITH(signature += off, sign(message)) == RUTILE_MLDSA_BAD_LENGTH);
        CHECK(WITH(private_key += off, sign(message)) == RUTILE_MLDSA_BAD_LENGTH);
        CHECK(WITH(seed += off, sign(message)) == RUTILE_MLDSA_BAD_LENGTH);
        CHECK(WITH(signature += off, verify(message)) == RUTILE_MLDSA_INVALID_SIGNATURE);
        CHECK(WITH(public_key += off, verify(message)) == RUTILE_MLDSA_BAD_LENGTH);
    }
    CHECK(WITH(workspace--, keygen()) == RUTILE_MLDSA_SMALL_WORKSPACE);
    CHECK(WITH(workspace--, sign(message)) == RUTILE_MLDSA_SMALL_WORKSPACE);
    CHECK(WITH(workspace--, verify(message)) == RUTILE_MLDSA_SMALL_WORKSPACE);
    CHECK(WITH(framing.context_bytes = 256, sign(message)) == RUTILE_MLDSA_BAD_CONTEXT);
    CHECK(WITH(framing.context_bytes = 256, verify(message)) == RUTILE_MLDSA_BAD_CONTEXT);
    CHECK(WITH(framing.mode = (rutile_mldsa_mode)14, sign(message)) == RUTILE_MLDSA_BAD_ARGUMENT);
    CHECK(WITH(random = NULL, keygen()) == RUTILE_MLDSA_BAD_ARGUMENT);
    CHECK(WITH(random = NULL, sign(message)) == RUTILE_MLDSA_BAD_ARGUMENT);
    CHECK(sign(NULL) == RUTILE_MLDSA_BAD_ARGUMENT && verify(NULL) == RUTILE_MLDSA_BAD_ARGUMENT);
    CHECK(verify(message) == OK); /* No refusal has touched the keys or the signature. */
}

static void test_null_pointers(void)
{
    static uint32_t room[MOST_WORDS];
    const rutile_mldsa_status bad = RUTILE_MLDSA_BAD_ARGUMENT;
    for (unsigned missing = 0; missing < 4; missing++) {
        const rutile_mldsa_params *p = missing == 0 ? NULL : set;
        uint8_t *pk = missing == 1 ? NULL : public_key, *sk = missing == 1 ? NULL : private_key;
        uint8_t *sig = missing == 2 ? NULL : signature;
        uint32_t *work = missing == 3 ? NULL : room;
        CHECK(rutile_mldsa_keygen(p, pk, call.public_key, sig ? private_key : NULL, call.private_key, seed, 32, work,
                                  sizeof room) == bad);
        CHECK(rutile_mldsa_sign(p, sig, call.signature, sk, call.private_key, message, 1, NULL, NULL, 0, work,
                                sizeof room) == bad);
        CHECK(rutile_mldsa_verify(p, sig, call.signature, pk, call.public_key, message, 1, NULL, work,
                                  sizeof room) == bad);
    }
}

static void test_stream(void)
{
    static uint32_t room[MOST_WORDS];
    uint8_t mu[65], other[64], *again = malloc(call.signature);
    rutile_mldsa_stream stream;
    uint16_t attempts;

    CHECK(rutile_mldsa_begin_with_public_key(&stream, set, public_key, call.public_key, NULL) == OK);
    for (size_t i = 0; i < call.message; i++)
        CHECK(rutile_mldsa_update(&stream, message + i, 1) == OK && rutile_mldsa_update(&stream, NULL, 0) == OK);
    CHECK(rutile_mldsa_finish(&stream, mu, 64) == OK && is_zero(stream.sponge.state, sizeof stream.sponge.state));
    CHECK(rutile_mldsa_update(&stream, message, 1) == RUTILE_MLDSA_BAD_ARGUMENT);
    CHECK(rutile_mldsa_finish(&stream, other, 64) == RUTILE_MLDSA_BAD_ARGUMENT);

    CHECK(rutile_mldsa_begin_with_private_key(&stream, set, private_key, call.private_key, NULL) == OK);
    CHECK(rutile_mldsa_update(&stream, message, call.message) == OK);
    CHECK(rutile_mldsa_finish(&stream, other, 64) == OK && are_equal(mu, other, 64));
    CHECK(rutile_mldsa_begin_with_private_key(&stream, set, private_key, call.private_key, NULL) == OK);
    CHECK(rutile_mldsa_finish(&stream, other, 63) == RUTILE_MLDSA_BAD_LENGTH);

    for (size_t length = 63; length <= 65; length++) {
        const rutile_mldsa_status expected = length == 64 ? OK : RUTILE_MLDSA_BAD_LENGTH;
        CHECK(rutile_mldsa_sign_mu(set, again, call.signature, private_key, call.private_key, mu, length, seed, 32,
                                   room, sizeof room, &attempts) == expected);
        CHECK((attempts > 0) == (length == 64));
        CHECK(rutile_mldsa_verify_mu(set, signature, call.signature, public_key, call.public_key, mu, length, room,
                                     sizeof room) == expected);
    }
    CHECK(are_equal(again, signature, call.signature));
    free(again);
}

/* A framed signature must verify as that of M' (algorithms 2 and 4). */
static void test_framing(rutile_mldsa_mode mode, size_t context_bytes, size_t message_bytes)
{
    const uint8_t oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, (uint8_t)mode};
    const rutile_mldsa_framing framing = {mode, context, context_bytes};
    const size_t oid_bytes = mode == RUTILE_MLDSA_PURE ? 0 : sizeof oid;
    uint8_t formatted[1000] = {oid_bytes != 0, (uint8_t)context_bytes};

    memcpy(formatted + 2, context, context_bytes);
    memcpy(formatted + 2 + context_bytes, oid, oid_bytes);
    memcpy(formatted + 2 + context_bytes + oid_bytes, message, message_bytes);
    call.framing = framing, call.message = message_bytes;
    CHECK(sign(message_bytes ? message : NULL) == OK);
    call.framing = framing, call.message = message_bytes;
    CHECK(verify(message) == OK);
    call.framing.mode = RUTILE_MLDSA_INTERNAL, call.message = 2 + context_bytes + oid_bytes + message_bytes;
    CHECK(verify(formatted) == OK);
    for (size_t off = SIZE_MAX; oid_bytes && off != 3; off += 2) {
        call.framing = framing, call.message = message_bytes + off;
        CHECK(sign(message) == RUTILE_MLDSA_BAD_LENGTH);
    }
}

static void test_modes(void)
{
    static const uint8_t digest_bytes[] = {0, 32, 48, 64, 28, 28, 32, 28, 32, 48, 64, 32, 64};
    test_framing(RUTILE_MLDSA_PURE, 0, 0);
    test_framing(RUTILE_MLDSA_PURE, 255, sizeof message);
    for (unsigned arc = 1; arc < sizeof digest_bytes; arc++)
        test_framing((rutile_mldsa_mode)arc, arc * 21, digest_bytes[arc]);
    call.framing.mode = RUTILE_MLDSA_INTERNAL;
    CHECK(WITH(framing.context_bytes = 1, sign(message)) == RUTILE_MLDSA_BAD_CONTEXT);
    call.framing.context = NULL;
    CHECK(WITH(framing.context_bytes = 1, sign(message)) == RUTILE_MLDSA_BAD_ARGUMENT);
}

/* No randomness is the same as 32 zeros. Only ML-DSA hedges. */
static void test_hedging(bool is_round3)
{
    static const uint8_t zeros[32];
    uint8_t hedged[32], deterministic[32];
    CHECK(sign(message) == OK);
    memcpy(hedged, signature, 32);
    CHECK(WITH(random = zeros, sign(message)) == OK);
    memcpy(deterministic, signature, 32);
    call.seed = 0;
    CHECK(WITH(random = NULL, sign(message)) == OK && are_equal(signature, deterministic, 32));
    CHECK(are_equal(hedged, deterministic, 32) == is_round3);

    memcpy(signature, message, call.message);
    CHECK(sign(signature) == OK && are_equal(signature, hedged, 32));
}

static void test_bad_keys(size_t rows, size_t first_secret)
{
    const size_t t0 = call.private_key - 416 * rows, ends[] = {first_secret, t0 - 1};
    for (unsigned i = 0; i < 2; i++) {
        const uint8_t kept = private_key[ends[i]];
        private_key[ends[i]] = 0xFF;
        CHECK(sign(message) == RUTILE_MLDSA_BAD_PRIVATE_KEY);
        private_key[ends[i]] = kept;
    }
}

int main(void)
{
#define WORDS(n) {RUTILE_MLDSA_##n##_KEYGEN_WORDS, RUTILE_MLDSA_##n##_SIGN_WORDS, RUTILE_MLDSA_##n##_VERIFY_WORDS}
    static const size_t sizes[3][3] = {WORDS(44), WORDS(65), WORDS(87)};
    const rutile_mldsa_params *const sets[] = {&rutile_mldsa_44,    &rutile_mldsa_65,    &rutile_mldsa_87,
                                               &rutile_dilithium_2, &rutile_dilithium_3, &rutile_dilithium_5};
    random_bytes(seed, sizeof seed), random_bytes(message, sizeof message), random_bytes(context, sizeof context);

    for (unsigned i = 0; i < 6; i++) {
        const bool is_round3 = i >= 3;
        set = sets[i], words = sizes[i % 3];
        public_key = malloc(sound.public_key = rutile_mldsa_public_key_bytes(set));
        private_key = malloc(sound.private_key = rutile_mldsa_private_key_bytes(set));
        signature = malloc(sound.signature = rutile_mldsa_signature_bytes(set));
        sound.seed = 32, sound.message = 300, sound.random = seed, sound.framing.context = context;
        call = sound;

        CHECK(keygen() == OK && sign(message) == OK);
        CHECK(verify(message + 1) == RUTILE_MLDSA_INVALID_SIGNATURE);
        test_lengths();
        test_null_pointers();
        test_stream();
        test_hedging(is_round3);
        if (is_round3) {
            CHECK(WITH(framing.context_bytes = 1, sign(message)) == RUTILE_MLDSA_BAD_CONTEXT);
            call.message = 32;
            CHECK(WITH(framing.mode = RUTILE_MLDSA_SHA2_256, sign(message)) == RUTILE_MLDSA_BAD_ARGUMENT);
        } else {
            test_modes();
        }
        test_bad_keys(4 + 2 * (i % 3), is_round3 ? 96 : 128);
        free(public_key), free(private_key), free(signature);
    }
    return finish();
}

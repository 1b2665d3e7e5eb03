/* Every input of every function refuses what a pointer or a far address becomes without its macro. */
#include "../../tests/check.h"

#define SET (&rutile_mldsa_44)
#define REFUSES(call) CHECK((call) == RUTILE_MLDSA_BAD_ARGUMENT)

enum {
    PUBLIC = RUTILE_MLDSA_44_PUBLIC_KEY_BYTES,
    PRIVATE = RUTILE_MLDSA_44_PRIVATE_KEY_BYTES,
    SIGNATURE = RUTILE_MLDSA_44_SIGNATURE_BYTES
};

static uint8_t bytes[PRIVATE], signature[SIGNATURE];
static uint32_t room[RUTILE_MLDSA_44_SIGN_WORDS];

static void test(rutile_mldsa_input bad)
{
    const rutile_mldsa_input good = RUTILE_MLDSA_IN_RAM(bytes);
    const rutile_mldsa_framing framing = {RUTILE_MLDSA_PURE, bad, 1};

    REFUSES(rutile_mldsa_sign(SET, signature, SIGNATURE, bad, PRIVATE, good, 1, NULL, NULL, 0, room, sizeof room));
    REFUSES(rutile_mldsa_sign(SET, signature, SIGNATURE, good, PRIVATE, bad, 1, NULL, NULL, 0, room, sizeof room));
    REFUSES(rutile_mldsa_sign(SET, signature, SIGNATURE, good, PRIVATE, good, 1, &framing, NULL, 0, room, sizeof room));
    REFUSES(rutile_mldsa_sign_mu(SET, signature, SIGNATURE, bad, PRIVATE, bytes, 64, NULL, 0, room, sizeof room, NULL));
    REFUSES(rutile_mldsa_sign_and_verify(SET, signature, SIGNATURE, good, PRIVATE, bad, PUBLIC, good, 1, NULL, NULL, 0,
                                         room, sizeof room));
    REFUSES(rutile_mldsa_verify(SET, good, SIGNATURE, bad, PUBLIC, good, 1, NULL, room, sizeof room));
    REFUSES(rutile_mldsa_verify(SET, good, SIGNATURE, good, PUBLIC, bad, 1, NULL, room, sizeof room));
    REFUSES(rutile_mldsa_verify_mu(SET, bad, SIGNATURE, good, PUBLIC, bytes, 64, room, sizeof room));
    REFUSES(rutile_mldsa_verify_mu(SET, good, SIGNATURE, bad, PUBLIC, bytes, 64, room, sizeof room));
    REFUSES(rutile_mldsa_check_key(SET, bad, PRIVATE, 0, 0, room, sizeof room));
    REFUSES(rutile_mldsa_check_key(SET, good, PRIVATE, bad, PUBLIC, room, sizeof room));
}

static rutile_mldsa_status absorb(rutile_mldsa_input piece)
{
    rutile_mldsa_stream stream;
    rutile_mldsa_begin_with_private_key(&stream, SET, RUTILE_MLDSA_IN_RAM(bytes), PRIVATE, NULL);
    return rutile_mldsa_update(&stream, piece, 1);
}

int main(void)
{
    test((uintptr_t)bytes);
    test(0xFFFF8100); /* a pointer above 32 KiB, with its sign extended */
    test(0x10100);
    test(RUTILE_MLDSA_IN_RAM(NULL));
    CHECK(absorb(RUTILE_MLDSA_IN_RAM(bytes) + 300) == RUTILE_MLDSA_OK);
    CHECK(absorb(RUTILE_MLDSA_IN_FLASH(0)) == RUTILE_MLDSA_OK);
    CHECK(absorb(RUTILE_MLDSA_IN_FLASH(0xFFFF) + 2) == RUTILE_MLDSA_OK);
    return finish();
}

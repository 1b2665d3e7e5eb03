/* Secure boot on an ATmega2560: checks an image's ML-DSA-44 signature, and reports on the serial port.
 *
 * The key, the signature and the image are in flash (payload.S), and are read where they are. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <stdbool.h>

#include "rutile_mldsa.h"

#define BAUD 38400
#include <util/setbaud.h>

/* An image may be longer than a size_t can say. */
#define PIECE_BYTES 0x4000

extern const uint8_t public_key[], public_key_end[], signature[], signature_end[], image[], image_end[];

#define START(name) RUTILE_MLDSA_IN_FLASH(pgm_get_far_address(name))
#define BYTES(name) (pgm_get_far_address(name##_end) - pgm_get_far_address(name))

static uint32_t workspace[RUTILE_MLDSA_44_VERIFY_WORDS];

/* A stream remembers its first error, so only the last result needs checking. */
static bool hash_image(uint8_t mu[RUTILE_MLDSA_MU_BYTES])
{
    rutile_mldsa_stream stream;
    rutile_mldsa_begin_with_public_key(&stream, &rutile_mldsa_44, START(public_key), BYTES(public_key), NULL);
    for (uint32_t done = 0; done < BYTES(image); done += PIECE_BYTES) {
        const uint32_t left = BYTES(image) - done;
        rutile_mldsa_update(&stream, START(image) + done, left < PIECE_BYTES ? left : PIECE_BYTES);
    }
    return rutile_mldsa_finish(&stream, mu, RUTILE_MLDSA_MU_BYTES) == RUTILE_MLDSA_OK;
}

static bool image_is_authentic(void)
{
    uint8_t mu[RUTILE_MLDSA_MU_BYTES];
    return hash_image(mu) &&
           rutile_mldsa_verify_mu(&rutile_mldsa_44, START(signature), BYTES(signature), START(public_key),
                                  BYTES(public_key), mu, sizeof mu, workspace, sizeof workspace) == RUTILE_MLDSA_OK;
}

static void print(const char *text)
{
    UBRR0 = UBRR_VALUE;
    UCSR0A = USE_2X << U2X0;
    UCSR0B = 1 << TXEN0;
    for (; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
}

int main(void)
{
    /* A product would jump to the image here. */
    print(image_is_authentic() ? "image accepted\n" : "image rejected\n");
    cli();
    sleep_mode();
    return 0;
}

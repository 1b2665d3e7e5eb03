/* Makes one call of the driver. Its arguments come from standard input, and its bus accesses and
 * then its results go to standard output, where driver.rs answers them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mldsa44_keygen.h"
#include "mldsa44_sign.h"
#include "mldsa44_verify.h"
#include "mldsa65_keygen.h"
#include "mldsa65_sign.h"
#include "mldsa65_verify.h"
#include "mldsa87_keygen.h"
#include "mldsa87_sign.h"
#include "mldsa87_verify.h"

#define BASE 0x41130000u
#define ABSENT UINT32_MAX
#define UNTOUCHED 0xa5

enum { READ, WRITE, RETURN };
enum { KEYGEN, SIGN, SIGN_AND_VERIFY, VERIFY };

static const rutile_otbn_image_t *const images[] = {
    &mldsa44_keygen, &mldsa44_sign, &mldsa44_verify, &mldsa65_keygen, &mldsa65_sign,
    &mldsa65_verify, &mldsa87_keygen, &mldsa87_sign, &mldsa87_verify};

typedef struct {
  uint8_t *bytes;
  size_t length;
} string_t;

static uint32_t receive(void) {
  uint32_t word;
  if (fread(&word, sizeof word, 1, stdin) != 1) exit(1);
  return word;
}

static string_t receive_string(void) {
  string_t string = {NULL, 0};
  const uint32_t length = receive();
  if (length != ABSENT) {
    string.bytes = malloc(length + 1);
    string.length = length;
    if (!string.bytes || fread(string.bytes, 1, length, stdin) != length) exit(1);
  }
  return string;
}

static void send(uint32_t kind, uint32_t first, uint32_t second) {
  const uint32_t words[] = {kind, first, second};
  fwrite(words, sizeof words, 1, stdout);
}

uint32_t rutile_otbn_bus_read(uintptr_t address) {
  send(READ, (uint32_t)(address - BASE), 0);
  fflush(stdout);
  return receive();
}

void rutile_otbn_bus_write(uintptr_t address, uint32_t value) {
  send(WRITE, (uint32_t)(address - BASE), value);
}

int main(void) {
  static uint8_t outputs[2][8192];
  memset(outputs, UNTOUCHED, sizeof outputs);
  rutile_otbn_t otbn = {.base = BASE, .max_polls = 100};

  const uint32_t function = receive();
  const rutile_otbn_image_t *image = images[receive()];
  const rutile_otbn_image_t *verifier = images[receive()];
  const string_t random = receive_string();
  const string_t private_key = receive_string();
  const string_t public_key = receive_string();
  const string_t signature = receive_string();
  const string_t data = receive_string();
  const string_t context = receive_string();
  const string_t oid = receive_string();
  const string_t mu = receive_string();
  const rutile_otbn_message_t message = {data.bytes,     data.length, context.bytes,
                                         context.length, oid.bytes,   mu.bytes};

  rutile_otbn_result_t result;
  if (function == KEYGEN) {
    result = rutile_otbn_keygen(&otbn, image, random.bytes, outputs[0], outputs[1]);
  } else if (function == SIGN) {
    result = rutile_otbn_sign(&otbn, image, private_key.bytes, private_key.length, &message,
                              random.bytes, outputs[0]);
  } else if (function == SIGN_AND_VERIFY) {
    result = rutile_otbn_sign_and_verify(&otbn, image, verifier, private_key.bytes,
                                         private_key.length, public_key.bytes, public_key.length,
                                         &message, random.bytes, outputs[0]);
  } else {
    result = rutile_otbn_verify(&otbn, image, public_key.bytes, public_key.length, &message,
                                signature.bytes, signature.length);
  }
  send(RETURN, result, otbn.err_bits);
  fwrite(outputs, sizeof outputs, 1, stdout);
  return 0;
}

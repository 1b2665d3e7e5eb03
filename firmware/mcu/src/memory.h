/* Copying inputs, wiping secrets, and saying where a secret stops being one. */
#ifndef RUTILE_MEMORY_H
#define RUTILE_MEMORY_H

#include <stdbool.h>

#include "backend.h"

/* False for a null input, and on AVR for one that neither macro has wrapped. */
#ifdef __AVR__
bool rutile_is_input(rutile_mldsa_input input);
#else
RUTILE_INLINE bool rutile_is_input(rutile_mldsa_input input)
{
    return input != NULL;
}
#endif

void rutile_copy(uint8_t *out, rutile_mldsa_input in, size_t bytes);

/* These write zeros in a way that the compiler cannot remove. */
void rutile_wipe(void *memory, size_t bytes);
void rutile_wipe_words(uint32_t *words, size_t count);

/* Overwrites the frames of the functions that the caller has just returned from, with whatever secrets the
 * compiler spilled there. A back end defines RUTILE_OPTIMISED_STACK_BYTES if its frames have another depth. */
void rutile_wipe_stack(void);

/* The same after hashing alone, to RUTILE_OPTIMISED_HASH_STACK_BYTES. A stream is on the stack too, so going
 * deeper than needed would cost RAM. */
void rutile_wipe_hash_stack(void);

/* Does nothing. Bytes that derive from a secret pass through here before they steer a branch or an
 * address, and the constant-time tests watch the call. */
void rutile_declassify(void *memory, size_t bytes);

/* Whether ORed results of rutile_margin show a violation. The answer alone becomes public. */
bool rutile_is_violated(int32_t margins);

#endif

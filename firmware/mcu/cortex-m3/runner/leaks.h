/* The constant-time test. Requests come in pairs that differ only in their secrets.
 *
 * The first run is recorded. The second is given the first one's bytes wherever the program calls
 * rutile_declassify, so all that may be public is then the same. It must execute the same instructions on
 * the same addresses, and leave the same bytes on the stack. */
#ifndef LEAKS_H
#define LEAKS_H

#include <stddef.h>

#include "decode.h"

void leaks_step(const instruction *it, uint32_t pc, uint32_t address);
void leaks_declassify(uint8_t *bytes, size_t count);

/* Ends a run. `stack` is what it used below the stack pointer. */
void leaks_finish(const uint8_t *stack, size_t bytes);

#endif

/* The cycles of a Cortex-M3 with no wait states, from section 3.3 of its Technical Reference Manual.
 * docs/designs/cortex-m3.md lists the rules, and our choices where the manual gives a range. */
#ifndef TIMING_H
#define TIMING_H

#include "decode.h"

/* `a` and `b` are the operands of a long multiplication or a division. For a load or store, `a` is the
 * address. */
unsigned execution_cycles(const instruction *it, uint32_t pc, const instruction *previous, uint32_t a, uint32_t b);

/* What it adds when `branch` leads to `target`. */
unsigned refill_cycles(const instruction *branch, const instruction *target, uint32_t target_address);

#endif

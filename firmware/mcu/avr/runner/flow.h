/* Follows secrets through the registers, the flags and memory, a byte at a time.
 *
 * A result is secret if any input is. Every AVR instruction but a branch or a skip takes a fixed time, so
 * code is constant-time if no secret reaches a condition, a jump or an address. */
#ifndef RUNNER_FLOW_H
#define RUNNER_FLOW_H

#include <stdbool.h>

#include "chip.h"

typedef struct {
    bool *data;  /* the registers, I/O and RAM, by address */
    bool *flash;
    uint8_t flags; /* by their bits in SREG */
} flow;

typedef struct {
    const char *leak; /* what a secret steers, or null */
    uint32_t address; /* that the instruction reads or writes, or 0 */
} flow_step;

/* Applies the instruction that the chip is about to execute. */
flow_step flow_follow(flow *secret, const avr_t *chip);

#endif

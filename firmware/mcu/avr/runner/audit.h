/* Two checks for constant time, made on the same run.
 *
 * The first follows the request's secret bytes (flow.h), and fails if one steers anything. The second hashes
 * the trace of instructions and addresses. So that traces compare, each call of rutile_declassify is made to
 * give what it gave in the first request. */
#ifndef RUNNER_AUDIT_H
#define RUNNER_AUDIT_H

#include "flow.h"

typedef struct {
    avr_t *chip;
    flow secret;
    uint32_t declassify; /* its address */
    uint8_t *public;     /* all that the first request declassified */
    size_t public_bytes, replayed;
    bool is_replay;
    bool *is_reported;   /* by pc */
    unsigned leaks;
    uint64_t trace, first_trace;
} audit;

audit *audit_new(avr_t *chip);

/* Marks bytes of every request as secret. */
void audit_add_secret(audit *a, uint32_t offset, uint32_t bytes);

/* Call this before each instruction. */
void audit_step(audit *a);

/* Fails if the dead stack, from `floor` up to the stack pointer, still holds a secret. */
void audit_check_stack(const audit *a, uint16_t floor);

/* Ends a request. Fails if anything leaked, or if its trace is not that of the first request. */
void audit_finish(audit *a);

#endif

#include "audit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"
#include "wiring.h"

#define FIRST_ARGUMENT 24
#define SECOND_ARGUMENT 22
#define FNV_PRIME 0x100000001B3

audit *audit_new(avr_t *chip)
{
    const symbol *declassify = program_symbol("rutile_declassify");
    audit *a = allocate(1, sizeof *a);
    a->chip = chip;
    a->secret.data = allocate(chip->ramend + 1, sizeof(bool));
    a->secret.flash = allocate(chip->flashend + 1, sizeof(bool));
    a->is_reported = allocate(chip->flashend + 1, sizeof(bool));
    a->declassify = declassify ? declassify->address : UINT32_MAX;
    return a;
}

void audit_add_secret(audit *a, uint32_t offset, uint32_t bytes)
{
    if ((uint64_t)WIRING_REQUEST + offset + bytes > a->chip->flashend + 1)
        fail("a secret at %u of %u bytes is outside the flash", offset, bytes);
    memset(a->secret.flash + WIRING_REQUEST + offset, true, bytes);
}

static void declassify(audit *a, avr_t *chip)
{
    const size_t start = data_word(chip, FIRST_ARGUMENT), bytes = data_word(chip, SECOND_ARGUMENT);
    if (start + bytes > chip->ramend + 1u)
        fail("rutile_declassify was given memory that does not exist");
    memset(a->secret.data + start, false, bytes);

    if (a->is_replay) {
        if (a->replayed + bytes > a->public_bytes)
            fail("this request declassifies more than the first did");
        memcpy(chip->data + start, a->public + a->replayed, bytes);
        a->replayed += bytes;
    } else {
        if (!(a->public = realloc(a->public, a->public_bytes + bytes + 1)))
            fail("out of memory");
        memcpy(a->public + a->public_bytes, chip->data + start, bytes);
        a->public_bytes += bytes;
    }
}

void audit_step(audit *a)
{
    avr_t *chip = a->chip;
    if (chip->pc == a->declassify)
        declassify(a, chip);

    const flow_step step = flow_follow(&a->secret, chip);
    a->trace = (a->trace ^ chip->pc ^ (uint64_t)step.address << 24) * FNV_PRIME;
    a->trace ^= a->trace >> 32;
    if (step.leak && !a->is_reported[chip->pc]) {
        a->is_reported[chip->pc] = true;
        a->leaks++;
        fprintf(stderr, "a secret steers %s at %s\n", step.leak, program_describe(chip->pc));
    }
}

void audit_check_stack(const audit *a, uint16_t floor)
{
    const uint16_t top = data_word(a->chip, R_SPL);
    for (unsigned address = floor; address <= top; address++)
        if (a->secret.data[address])
            fail("a secret is left on the stack, %u bytes down", top - address + 1);
}

void audit_finish(audit *a)
{
    if (a->leaks)
        fail("not constant-time: leaks at %u places", a->leaks);
    if (a->is_replay && a->trace != a->first_trace)
        fail("not constant-time: this request's instructions or addresses are not the first one's");
    a->first_trace = a->trace;
    memset(a->secret.data, false, a->chip->ramend + 1u);
    a->secret.flags = 0;
    a->is_replay = true;
    a->replayed = a->trace = 0;
}

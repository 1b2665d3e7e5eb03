#include "chip.h"

#include <string.h>

#include "program.h"
#include "wiring.h"

#define ARCHITECTURE_MASK 0x7F

static avr_t *make_chip(const char *path, unsigned architecture)
{
    const char *name = architecture == 51 ? "atmega1284p" : architecture == 6 ? "atmega2560" : NULL;
    if (!name)
        fail("%s is for avr%u, not for the ATmega1284P or the ATmega2560", path, architecture);
    avr_t *chip = avr_make_mcu_by_name(name);
    if (!chip || avr_init(chip))
        fail("simavr cannot make an %s", name);
    return chip;
}

avr_t *chip_load(const char *path)
{
    program_load(path, EM_AVR, "an AVR");
    avr_t *chip = make_chip(path, program.flags & ARCHITECTURE_MASK);
    for (const segment *s = program.segments; s < program.segments + program.segment_count; s++) {
        if (s->address >= RAM_BASE)
            continue;
        if ((uint64_t)s->address + s->size > WIRING_REQUEST)
            fail("%s reaches the flash that is kept for requests", path);
        memcpy(chip->flash + s->address, s->bytes, s->size);
        chip->codeend = s->address + s->size;
    }
    return chip;
}

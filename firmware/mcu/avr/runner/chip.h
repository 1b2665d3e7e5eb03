/* An AVR on simavr, with the program in its flash. */
#ifndef RUNNER_CHIP_H
#define RUNNER_CHIP_H

#include <simavr/sim_avr.h>
#include <stddef.h>
#include <stdint.h>

#define RAM_BASE 0x800000 /* where the linker puts data addresses */

/* Loads `program`, and makes the chip that it was built for. */
avr_t *chip_load(const char *path);

static inline uint16_t flash_word(const avr_t *chip, uint32_t address)
{
    return (uint16_t)(chip->flash[address] | chip->flash[address + 1] << 8);
}

/* A pair of registers, or the stack pointer. */
static inline uint16_t data_word(const avr_t *chip, unsigned address)
{
    return (uint16_t)(chip->data[address] | chip->data[address + 1] << 8);
}

#endif

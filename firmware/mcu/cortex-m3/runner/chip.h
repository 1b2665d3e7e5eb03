/* An STM32F207's core and memories on Unicorn, under the timing model. */
#ifndef CHIP_H
#define CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLASH_START 0x08000000u
#define FLASH_BYTES 0x100000u
#define RAM_START 0x20000000u
#define RAM_BYTES 0x20000u

typedef struct {
    uint64_t cycles, instructions;
    uint32_t stack_bytes;
    uint32_t reply_bytes;
    const uint8_t *reply;
} outcome;

/* Builds the chip around the program in an ELF file. `traps_unaligned` is the core's CCR.UNALIGN_TRP. */
void chip_create(const char *path, bool checks_leaks, bool traps_unaligned);

/* Runs from reset to the breakpoint in board_exit. */
outcome chip_run(const uint8_t *request, size_t request_bytes);

/* Prints the cycles of each function, over all runs so far, on standard error. */
void chip_print_profile(void);

#endif

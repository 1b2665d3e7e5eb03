/* A program in the flash of an STM32F207ZG. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdint.h>

#define FLASH_START 0x08000000u
#define FLASH_BYTES 0x100000u
#define RAM_START 0x20000000u
#define RAM_BYTES 0x20000u

extern uint8_t flash[FLASH_BYTES];

void program_load(const char *path);

/* The address of a symbol, which must exist if it is `required`, and is otherwise 0. */
uint32_t program_symbol(const char *name, int required);

/* The function around an address. */
const char *program_function(uint32_t address);

/* Reports on standard error, and exits. */
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

#endif

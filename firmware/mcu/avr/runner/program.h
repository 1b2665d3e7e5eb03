/* An AVR executable: its chip, its flash image and its symbols. */
#ifndef RUNNER_PROGRAM_H
#define RUNNER_PROGRAM_H

#include <simavr/sim_avr.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint32_t address, size; /* in flash for a function, and in RAM otherwise */
    int is_function;
} symbol;

typedef struct {
    avr_t *chip;
    symbol *symbols;
    size_t symbol_count;
} program;

/* Says why on the standard error, and exits. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *allocate(size_t count, size_t size);

/* Makes the chip that the file was built for, with the file in its flash. */
program program_load(const char *path);

/* Both give null if there is none. */
const symbol *program_symbol(const program *p, const char *name);
const symbol *program_function_at(const program *p, uint32_t pc);

/* `pc` as function+offset, in a buffer that the next call reuses. */
const char *program_describe(const program *p, uint32_t pc);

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

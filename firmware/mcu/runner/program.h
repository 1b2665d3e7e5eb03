/* The ELF executable that a runner runs. The AVR, Cortex-M3 and SoC runners share this. */
#ifndef RUNNER_PROGRAM_H
#define RUNNER_PROGRAM_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t address, size; /* where it is stored, which for initialised data is not where it is used */
    const uint8_t *bytes;
} segment;

typedef struct {
    const char *name;
    uint32_t address, size;
    bool is_function;
} symbol;

typedef struct {
    uint32_t flags; /* of the ELF header */
    segment *segments;
    symbol *symbols;
    size_t segment_count, symbol_count;
} executable;

extern executable program;

/* Fills `program` from a file for the EM_ constant `machine`. An error calls that `kind`, such as "an AVR". */
void program_load(const char *path, unsigned machine, const char *kind);

/* Null if there is none. */
const symbol *program_symbol(const char *name);

/* The address of a symbol, which must exist if it is `required`, and is otherwise 0. */
uint32_t program_address(const char *name, bool required);

/* The name of the function around `pc`, or "?". */
const char *program_function(uint32_t pc);

/* `pc` as function+offset, in a buffer that the next call reuses. */
const char *program_describe(uint32_t pc);

/* Says why on the standard error, and exits. */
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* As calloc, but it fails where that gives null. */
void *allocate(size_t count, size_t size);

#ifdef __cplusplus
}
#endif

#endif

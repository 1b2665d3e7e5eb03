#include "leaks.h"

#include <stdlib.h>
#include <string.h>

#include "chip.h"
#include "program.h"

static uint8_t *record;
static size_t capacity, length, position;
static bool is_second;
static uint32_t last_pc;

/* Appends bytes in the first run of a pair. Returns where the first run's bytes are. */
static const uint8_t *exchange(const void *bytes, size_t count)
{
    if (!is_second) {
        if (length + count > capacity && !(record = realloc(record, capacity = 2 * (length + count))))
            fail("the trace does not fit in memory");
        memcpy(record + length, bytes, count);
        length += count;
    }
    if ((position += count) > length)
        fail("leak: the second run is the longer one");
    return record + position - count;
}

static bool differs(uint32_t word)
{
    return memcmp(exchange(&word, sizeof word), &word, sizeof word);
}

static void leak(const char *what, uint32_t pc)
{
    fail("leak: %s, at %#x in %s", what, pc, program_function(pc));
}

void leaks_step(const instruction *it, uint32_t pc, uint32_t address)
{
    if (it->kind == LONG_MULTIPLY || it->kind == DIVIDE)
        leak("an instruction whose time depends on its operands", pc);
    if (differs(pc))
        leak("a secret decides the next instruction", last_pc);
    if (it->rn != NO_REGISTER && differs(address))
        leak("a secret decides an address", pc);
    last_pc = pc;
}

void leaks_declassify(uint8_t *bytes, size_t count)
{
    if (differs((uint32_t)count))
        leak("a secret decides how much is declassified", last_pc);
    memcpy(bytes, exchange(bytes, count), count);
}

void leaks_finish(const uint8_t *stack, size_t bytes)
{
    const uint8_t *first = exchange(stack, bytes);
    for (size_t i = 0; i < bytes; i++)
        if (first[i] != stack[i])
            fail("leak: a secret is left on the stack, %zu bytes down", bytes - i);
    if (is_second)
        length = 0;
    is_second = !is_second;
    position = 0;
}

#include "timing.h"

#include "chip.h"

static bool feeds_address(const instruction *previous, const instruction *it)
{
    return previous->results & (1u << it->rn | 1u << it->rm);
}

/* Nothing forwards a computed value to the address generator. */
static unsigned address_stall(const instruction *it, const instruction *previous)
{
    const bool computed = previous->kind >= DATA && previous->kind <= DIVIDE;
    return computed && feeds_address(previous, it);
}

static unsigned misalignment(const instruction *it, uint32_t address)
{
    if (address % it->size == 0)
        return 0;
    return it->size == 4 && address % 2 ? 2 : 1;
}

static bool straddles_words(const instruction *it, uint32_t pc)
{
    return it->bytes == 4 && pc % 4;
}

/* A load from flash contends with the fetching of instructions. */
static unsigned contention(const instruction *it, uint32_t address)
{
    return it->rn == PC || address - FLASH_START < FLASH_BYTES ? 2 : 0;
}

static unsigned transfer_cycles(const instruction *it, uint32_t pc, const instruction *previous, uint32_t address)
{
    const bool is_pipelined = previous->kind == LOAD && !feeds_address(previous, it) && !straddles_words(it, pc);
    const bool is_buffered = it->kind == STORE && it->rm == NO_REGISTER;
    return (is_pipelined || is_buffered ? 1 : 2) + contention(it, address) + misalignment(it, address) +
           address_stall(it, previous);
}

static bool fits_half(uint32_t x, bool is_signed)
{
    return (is_signed ? x + 0x8000 : x) <= 0xFFFF;
}

/* The multiplier ends early for each operand with nothing in its upper half. */
static unsigned long_multiply_cycles(const instruction *it, uint32_t a, uint32_t b)
{
    const unsigned long_operands = !fits_half(a, it->is_signed) + !fits_half(b, it->is_signed);
    return it->accumulates ? 4 + long_operands + long_operands / 2 : 3 + long_operands;
}

static int significant_bits(uint32_t x, bool is_signed)
{
    x = is_signed && x >> 31 ? -x : x;
    return x ? 32 - __builtin_clz(x) : 0;
}

/* About four bits of the quotient in a cycle. */
static unsigned divide_cycles(const instruction *it, uint32_t a, uint32_t b)
{
    const int bits = significant_bits(a, it->is_signed) - significant_bits(b, it->is_signed) + 1;
    return !b || bits <= 0 ? 2 : 4 + (bits + 3) / 4;
}

unsigned execution_cycles(const instruction *it, uint32_t pc, const instruction *previous, uint32_t a, uint32_t b)
{
    switch (it->kind) {
    case MULTIPLY_ACCUMULATE: return 2;
    case LONG_MULTIPLY: return long_multiply_cycles(it, a, b);
    case DIVIDE: return divide_cycles(it, a, b);
    case LOAD: case STORE: return transfer_cycles(it, pc, previous, a);
    case MULTIPLE: return 1 + it->size * (1 + contention(it, a)) + address_stall(it, previous);
    case BRANCH_TABLE: return 3;
    case IF_THEN: return previous->bytes == 2 && previous->kind == DATA ? 0 : 1;
    default: return 1;
    }
}

unsigned refill_cycles(const instruction *branch, const instruction *target, uint32_t target_address)
{
    const bool is_computed = branch->kind == BRANCH || branch->kind == BRANCH_REGISTER;
    return is_computed ? 2 + straddles_words(target, target_address) : 3;
}

/* The encodings are those of the ARMv7-M Architecture Reference Manual, sections A5.2 and A5.3. */
#include "decode.h"

#define FIELD(word, high, low) ((unsigned)(word) >> (low) & ((1u << ((high) - (low) + 1)) - 1))
#define BIT(word, at) FIELD(word, at, at)

static instruction plain(kind kind, unsigned rd)
{
    return (instruction){.kind = kind, .rn = NO_REGISTER, .rm = NO_REGISTER, .results = (uint16_t)(1u << rd)};
}

/* In 32-bit encodings, a destination of 15 means that only the flags are set. */
static instruction data(unsigned rd)
{
    return plain(DATA, rd == PC ? NO_REGISTER : rd);
}

static instruction single(bool loads, unsigned size, unsigned rt, unsigned rn, int offset)
{
    instruction it = plain(loads ? LOAD : STORE, loads ? rt : NO_REGISTER);
    it.size = size, it.rn = rn, it.offset = offset;
    return it;
}

static instruction multiple(bool loads, unsigned list, unsigned rn, bool writes_back)
{
    instruction it = plain(MULTIPLE, NO_REGISTER);
    it.size = __builtin_popcount(list), it.rn = rn, it.results = loads ? list : 0;
    it.moves_stack = writes_back && rn == SP;
    return it;
}

static instruction miscellaneous(uint16_t op)
{
    switch (FIELD(op, 11, 8)) {
    case 0x0: return data(SP);
    case 0x1: case 0x3: case 0x9: case 0xB: return plain(BRANCH, NO_REGISTER);
    case 0x2: case 0xA: return data(FIELD(op, 2, 0));
    case 0x4: case 0x5: return multiple(false, FIELD(op, 7, 0) | BIT(op, 8) << LR, SP, true);
    case 0xC: case 0xD: return multiple(true, FIELD(op, 7, 0) | BIT(op, 8) << PC, SP, true);
    case 0x6: return data(NO_REGISTER);
    case 0xE: return plain(BREAKPOINT, NO_REGISTER);
    case 0xF: return plain(FIELD(op, 3, 0) ? IF_THEN : DATA, NO_REGISTER);
    default: return plain(ILLEGAL, NO_REGISTER);
    }
}

static instruction high_registers(uint16_t op)
{
    const unsigned rd = BIT(op, 7) << 3 | FIELD(op, 2, 0), operation = FIELD(op, 9, 8);
    if (operation == 1)
        return data(NO_REGISTER);
    return operation == 3 || rd == PC ? plain(BRANCH_REGISTER, NO_REGISTER) : data(rd);
}

static instruction narrow(uint16_t op)
{
    static const uint8_t indexed_size[8] = {4, 2, 1, 1, 4, 2, 1, 2};
    const unsigned low = FIELD(op, 2, 0), rn = FIELD(op, 5, 3), high = FIELD(op, 10, 8);
    const unsigned imm5 = FIELD(op, 10, 6), imm8 = FIELD(op, 7, 0), alu = FIELD(op, 9, 6);
    const bool loads = BIT(op, 11);
    instruction it;

    switch (FIELD(op, 15, 12)) {
    case 0x0: case 0x1: return data(low);
    case 0x2: case 0x3: return data(FIELD(op, 12, 11) == 1 ? NO_REGISTER : high);
    case 0x4:
        if (loads)
            return single(true, 4, high, PC, 0);
        return BIT(op, 10) ? high_registers(op) : data(alu == 8 || alu == 10 || alu == 11 ? NO_REGISTER : low);
    case 0x5:
        it = single(FIELD(op, 11, 9) >= 3, indexed_size[FIELD(op, 11, 9)], low, rn, 0);
        it.rm = FIELD(op, 8, 6);
        return it;
    case 0x6: return single(loads, 4, low, rn, 4 * imm5);
    case 0x7: return single(loads, 1, low, rn, imm5);
    case 0x8: return single(loads, 2, low, rn, 2 * imm5);
    case 0x9: return single(loads, 4, high, SP, 4 * imm8);
    case 0xA: return data(high);
    case 0xB: return miscellaneous(op);
    case 0xC: return multiple(loads, imm8, high, true);
    case 0xD: return plain(FIELD(op, 11, 9) == 7 ? ILLEGAL : BRANCH, NO_REGISTER);
    default: return plain(BRANCH, NO_REGISTER);
    }
}

static instruction wide_single(uint16_t first, uint16_t second)
{
    const unsigned rn = FIELD(first, 3, 0);
    instruction it = single(BIT(first, 4), 1u << FIELD(first, 6, 5), FIELD(second, 15, 12), rn, 0);
    if (rn == PC)
        return it;
    if (BIT(first, 7)) {
        it.offset = FIELD(second, 11, 0);
    } else if (BIT(second, 11)) {
        it.offset = BIT(second, 10) * (BIT(second, 9) ? 1 : -1) * (int)FIELD(second, 7, 0);
        it.moves_stack = rn == SP && BIT(second, 8);
    } else {
        it.rm = FIELD(second, 3, 0), it.shift = FIELD(second, 5, 4);
    }
    return it;
}

static instruction dual_or_table(uint16_t first, uint16_t second)
{
    const unsigned rn = FIELD(first, 3, 0), rt = FIELD(second, 15, 12);
    instruction it;
    if (BIT(first, 8) || BIT(first, 5)) {
        it = multiple(BIT(first, 4), 1u << rt | 1u << FIELD(second, 11, 8), rn, BIT(first, 5));
        it.size = 2;
    } else if (BIT(first, 7) && BIT(first, 4) && FIELD(second, 7, 5) == 0) {
        it = plain(BRANCH_TABLE, NO_REGISTER);
        it.rn = rn, it.rm = FIELD(second, 3, 0);
    } else {
        it = single(BIT(first, 4), 1, rt, rn, 0); /* exclusive, and so aligned */
    }
    return it;
}

static instruction long_product(uint16_t first, uint16_t second)
{
    const unsigned op1 = FIELD(first, 6, 4), op2 = FIELD(second, 7, 4);
    const bool divides = (op1 == 1 || op1 == 3) && op2 == 15, multiplies = op1 % 2 == 0 && op2 == 0;
    instruction it = plain(divides ? DIVIDE : multiplies ? LONG_MULTIPLY : ILLEGAL, FIELD(second, 11, 8));
    if (multiplies)
        it.results |= 1u << FIELD(second, 15, 12);
    it.rn = FIELD(first, 3, 0), it.rm = FIELD(second, 3, 0);
    it.is_signed = !BIT(op1, 1), it.accumulates = BIT(op1, 2);
    return it;
}

/* Shifts, extensions without an addition, reversals and CLZ. The rest of the group is the M4's. */
static bool is_register_operation(uint16_t first, uint16_t second)
{
    const unsigned op1 = FIELD(first, 7, 4), op2 = FIELD(second, 7, 4);
    if (op1 < 8)
        return op2 == 0 || (op2 >= 8 && FIELD(first, 3, 0) == PC && (op1 & 2) == 0);
    return (op1 == 9 && op2 >> 2 == 2) || (op1 == 11 && op2 == 8);
}

static instruction wide(uint16_t first, uint16_t second)
{
    const instruction illegal = plain(ILLEGAL, NO_REGISTER);
    const unsigned rd = FIELD(second, 11, 8);

    if (FIELD(first, 12, 11) == 2) {
        const bool saturates_halves = (first & 0xFF70) == 0xF320 && (second & 0xF0C0) == 0;
        const bool is_control = FIELD(first, 9, 7) == 7 && (second & 0x5000) == 0;
        if (!BIT(second, 15))
            return saturates_halves ? illegal : data(rd);
        return plain(is_control ? DATA : BRANCH, NO_REGISTER);
    }
    switch (FIELD(first, 12, 9)) {
    case 0x4:
        return BIT(first, 6) ? dual_or_table(first, second)
                             : multiple(BIT(first, 4), second, FIELD(first, 3, 0), BIT(first, 5));
    case 0x5: return FIELD(first, 8, 5) == 6 ? illegal : data(rd); /* PKHBT and PKHTB */
    case 0xC: return wide_single(first, second);
    case 0xD:
        if (!BIT(first, 8))
            return is_register_operation(first, second) ? data(rd) : illegal;
        if (BIT(first, 7))
            return long_product(first, second);
        if (FIELD(first, 6, 4) || FIELD(second, 7, 5))
            return illegal;
        return plain(FIELD(second, 15, 12) == PC ? DATA : MULTIPLY_ACCUMULATE, rd);
    default: return illegal; /* coprocessors */
    }
}

instruction decode(uint16_t first, uint16_t second)
{
    const bool is_wide = first >= 0xE800;
    instruction it = is_wide ? wide(first, second) : narrow(first);
    it.bytes = is_wide ? 4 : 2;
    it.moves_stack |= BIT(it.results, SP);
    return it;
}

#include "flow.h"

#define CARRY (1 << S_C)
#define ZERO (1 << S_Z)
#define TRANSFER (1 << S_T)
#define LOGIC (ZERO | 1 << S_N | 1 << S_V | 1 << S_S)
#define SHIFT (LOGIC | CARRY)
#define ARITHMETIC (SHIFT | 1 << S_H)
#define IO_BASE 0x20

typedef struct {
    flow *secret;
    const avr_t *chip;
    uint16_t opcode;
    unsigned d, r; /* the usual two register fields */
    flow_step step;
} instruction;

static void set_flags(flow *secret, unsigned flags, bool is_secret)
{
    secret->flags = (uint8_t)(is_secret ? secret->flags | flags : secret->flags & ~flags);
}

static void steer(instruction *in, bool is_secret, const char *what)
{
    if (is_secret)
        in->step.leak = what;
}

static void compute(instruction *in, unsigned d, unsigned flags, bool is_secret)
{
    in->secret->data[d] = is_secret;
    set_flags(in->secret, flags, is_secret);
}

/* sbc, sbci and cpc keep Z only if it was set. Returns whether the difference is secret. */
static bool subtract_with_carry(flow *secret, bool operands)
{
    const bool result = operands || secret->flags & CARRY;
    set_flags(secret, result ? ARITHMETIC : ARITHMETIC & ~ZERO, result);
    return result;
}

static void multiply(instruction *in, unsigned d, unsigned r)
{
    bool *data = in->secret->data;
    data[0] = data[1] = data[d] || data[r];
    set_flags(in->secret, ZERO | CARRY, data[0]);
}

/* Moves a byte between register d and a data address. */
static void transfer(instruction *in, uint16_t address, bool is_store)
{
    flow *secret = in->secret;
    in->step.address = address;
    if (address > in->chip->ramend)
        return; /* simavr is about to fault */
    if (address == R_SREG && is_store)
        set_flags(secret, 0xFF, secret->data[in->d]);
    else if (address == R_SREG)
        secret->data[in->d] = secret->flags;
    else if (is_store)
        secret->data[address] = secret->data[in->d];
    else
        secret->data[in->d] = secret->data[address];
}

static uint16_t pointer(instruction *in, unsigned low, const char *use)
{
    steer(in, in->secret->data[low] || in->secret->data[low + 1], use);
    return data_word(in->chip, low);
}

static void read_flash(instruction *in, unsigned d, bool is_far)
{
    uint32_t address = pointer(in, R_ZL, "an address");
    if (is_far) {
        steer(in, in->secret->data[in->chip->rampz], "an address");
        address |= (uint32_t)in->chip->data[in->chip->rampz] << 16;
    }
    in->step.address = address;
    in->secret->data[d] = in->secret->flash[address & in->chip->flashend];
}

static void call(instruction *in)
{
    const uint16_t top = pointer(in, R_SPL, "the stack");
    for (unsigned i = 0; i < in->chip->address_size && top <= in->chip->ramend && i <= top; i++)
        in->secret->data[top - i] = false;
}

static void return_from_call(instruction *in)
{
    const uint16_t top = pointer(in, R_SPL, "the stack");
    for (unsigned i = 1; i <= in->chip->address_size && top + i <= in->chip->ramend; i++)
        steer(in, in->secret->data[top + i], "a return");
}

/* 0000 00xx: nop, movw and the signed multiplications. */
static void follow_pairs(instruction *in)
{
    const unsigned d = in->opcode >> 4 & 15, r = in->opcode & 15, kind = in->opcode >> 8;
    bool *data = in->secret->data;
    if (kind == 1)
        data[2 * d] = data[2 * r], data[2 * d + 1] = data[2 * r + 1];
    else if (kind == 2)
        multiply(in, 16 + d, 16 + r);
    else if (kind == 3)
        multiply(in, 16 + d % 8, 16 + r % 8);
}

/* 00xx xx: two registers. A register less itself, or XORed with itself, holds nothing of it. */
static void follow_registers(instruction *in)
{
    enum { PAIRS, CPC, SBC, ADD, CPSE, CP, SUB, ADC, AND, EOR, OR, MOV };
    flow *secret = in->secret;
    const bool either = secret->data[in->d] || secret->data[in->r], difference = either && in->d != in->r;

    switch (in->opcode >> 10) {
    case PAIRS: follow_pairs(in); break;
    case CPC: subtract_with_carry(secret, difference); break;
    case SBC: secret->data[in->d] = subtract_with_carry(secret, difference); break;
    case ADD: compute(in, in->d, ARITHMETIC, either); break;
    case CPSE: steer(in, difference, "a skip"); break;
    case CP: set_flags(secret, ARITHMETIC, difference); break;
    case SUB: compute(in, in->d, ARITHMETIC, difference); break;
    case ADC: compute(in, in->d, ARITHMETIC, either || secret->flags & CARRY); break;
    case AND: case OR: compute(in, in->d, LOGIC, either); break;
    case EOR: compute(in, in->d, LOGIC, difference); break;
    case MOV: secret->data[in->d] = secret->data[in->r]; break;
    }
}

/* 1001 00sx: loads and stores without a displacement. */
static void follow_memory(instruction *in)
{
    const bool is_store = in->opcode & 0x200;
    const unsigned mode = in->opcode & 15;

    if (mode == 0) {
        transfer(in, flash_word(in->chip, in->chip->pc + 2), is_store);
    } else if (mode == 15) {
        transfer(in, pointer(in, R_SPL, "the stack") + !is_store, is_store);
    } else if (mode / 4 == 1) {
        read_flash(in, in->d, mode & 2);
    } else {
        const unsigned low = mode / 4 == 0 ? R_ZL : mode / 4 == 2 ? R_YL : R_XL;
        transfer(in, pointer(in, low, "an address") - (mode % 4 == 2), is_store);
    }
}

/* 1001 010x xxxx 1000: flags, returns and the short forms of lpm. */
static void follow_control(instruction *in)
{
    if (!(in->opcode & 0x100))
        set_flags(in->secret, 1u << (in->d & 7), false);
    else if ((in->opcode & 0xFFEF) == 0x9508)
        return_from_call(in);
    else if ((in->opcode & 0xFFEF) == 0x95C8)
        read_flash(in, 0, in->opcode & 0x10);
}

/* 1001 010x: one register, jumps and calls. */
static void follow_single(instruction *in)
{
    enum { COM, NEG, SWAP, INC, ASR = 5, LSR, ROR, CONTROL, INDIRECT, DEC, CALL = 14, FAR_CALL };
    const bool operand = in->secret->data[in->d];

    switch (in->opcode & 15) {
    case COM: compute(in, in->d, LOGIC, operand), set_flags(in->secret, CARRY, false); break;
    case NEG: compute(in, in->d, ARITHMETIC, operand); break;
    case INC: case DEC: compute(in, in->d, LOGIC, operand); break;
    case ASR: case LSR: compute(in, in->d, SHIFT, operand); break;
    case ROR: compute(in, in->d, SHIFT, operand || in->secret->flags & CARRY); break;
    case CONTROL: follow_control(in); break;
    case CALL: case FAR_CALL: call(in); break;
    case INDIRECT:
        pointer(in, R_ZL, "a jump");
        if (in->opcode & 0x100)
            call(in);
        break;
    }
}

/* 1001 011x: adiw and sbiw. */
static void follow_word(instruction *in)
{
    const unsigned low = 24 + 2 * (in->d & 3);
    compute(in, low + 1, SHIFT, in->secret->data[low] || in->secret->data[low + 1]);
}

/* 1111: branches, and single bits of registers. */
static void follow_bits(instruction *in)
{
    flow *secret = in->secret;
    if (!(in->opcode & 0x800))
        steer(in, secret->flags >> (in->opcode & 7) & 1, "a branch");
    else if (in->opcode & 0x400)
        steer(in, secret->data[in->d], "a skip");
    else if (in->opcode & 0x200)
        set_flags(secret, TRANSFER, secret->data[in->d]);
    else if (secret->flags & TRANSFER)
        secret->data[in->d] = true;
}

static void follow_group_9(instruction *in)
{
    switch (in->opcode >> 9 & 7) {
    case 0: case 1: follow_memory(in); break;
    case 2: follow_single(in); break;
    case 3: follow_word(in); break;
    case 4: case 5: /* sbic and sbis; cbi and sbi change nothing here */
        steer(in, in->opcode & 0x100 && in->secret->data[IO_BASE + (in->opcode >> 3 & 31)], "a skip");
        break;
    default: multiply(in, in->d, in->r); break;
    }
}

flow_step flow_follow(flow *secret, const avr_t *chip)
{
    enum { CPI = 3, SBCI, SUBI, ORI, ANDI, NEAR, GROUP_9, FAR, IN_OUT, RJMP, RCALL, LDI, BITS };
    const uint16_t opcode = flash_word(chip, chip->pc);
    instruction in = {secret, chip, opcode, opcode >> 4 & 31, (opcode >> 5 & 16) | (opcode & 15), {NULL, 0}};
    const unsigned upper = 16 | in.d;

    switch (opcode >> 12) {
    case CPI: case SUBI: compute(&in, upper, ARITHMETIC, secret->data[upper]); break;
    case SBCI: secret->data[upper] = subtract_with_carry(secret, secret->data[upper]); break;
    case ORI: case ANDI: compute(&in, upper, LOGIC, secret->data[upper]); break;
    case NEAR: case FAR: {
        const unsigned displacement = (opcode >> 8 & 32) | (opcode >> 7 & 24) | (opcode & 7);
        transfer(&in, pointer(&in, opcode & 8 ? R_YL : R_ZL, "an address") + displacement, opcode & 0x200);
        break;
    }
    case GROUP_9: follow_group_9(&in); break;
    case IN_OUT: transfer(&in, IO_BASE + ((opcode >> 5 & 48) | (opcode & 15)), opcode & 0x800); break;
    case RJMP: break;
    case RCALL: call(&in); break;
    case LDI: secret->data[upper] = false; break;
    case BITS: follow_bits(&in); break;
    default: follow_registers(&in); break;
    }
    return in.step;
}

/* What the timing model needs to know of a Thumb instruction. */
#ifndef DECODE_H
#define DECODE_H

#include <stdbool.h>
#include <stdint.h>

enum { SP = 13, LR = 14, PC = 15, NO_REGISTER = 16 };

typedef enum {
    NOT_DECODED,
    ILLEGAL, /* on a Cortex-M3: Unicorn would run some of the M4's instructions */
    DATA,    /* data processing in one cycle */
    MULTIPLY_ACCUMULATE,
    LONG_MULTIPLY,
    DIVIDE,
    LOAD,
    STORE,
    MULTIPLE, /* a load or store of several words */
    BRANCH,   /* to an address in the instruction */
    BRANCH_REGISTER,
    BRANCH_TABLE,
    IF_THEN,
    BREAKPOINT
} kind;

typedef struct {
    uint8_t kind, bytes;
    uint8_t rn, rm, shift; /* An address is rn + (rm << shift) + offset. A product is rn * rm. */
    uint8_t size;          /* the bytes of a LOAD or STORE, or the words of a MULTIPLE */
    bool is_signed, accumulates;
    int16_t offset;
    uint16_t results; /* a bit for each register that it computes or loads */
    bool moves_stack;
} instruction;

instruction decode(uint16_t first, uint16_t second);

#endif

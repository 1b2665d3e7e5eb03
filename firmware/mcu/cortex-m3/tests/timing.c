/* Sequences whose cycles Arm's manual states, for the Cortex-M3's timing model. The request picks one, and
 * sequence 0 is empty. The last is an instruction of the Cortex-M4. */
#include "board.h"

static uint32_t memory[8];

/* r4 and r5 point to memory, r6 is 0, and r7 is large. The NOPs keep neighbours from pipelining. */
#define SEQUENCE(name, text)                                                                              \
    static void name(void)                                                                                \
    {                                                                                                     \
        __asm__ volatile("mov r4, %0; mov r5, %0; movs r6, #0; mvn r7, #0xC0000000; str r4, [r4]\n"       \
                         "b.w 9f; .balign 4; 9: nop.w\n" text "\n nop.w"                                  \
                         : : "r"(memory) : "r1", "r2", "r3", "r4", "r5", "r6", "r7", "cc", "memory");     \
    }

SEQUENCE(empty, "")
SEQUENCE(two_loads, "ldr r1, [r4]; ldr r2, [r5]")
SEQUENCE(three_loads, "ldr r1, [r4, r6]; ldr r2, [r5]; ldr r3, [r4, #4]")
SEQUENCE(dependent_loads, "ldr r1, [r4]; ldr r2, [r1]")
SEQUENCE(load_and_store, "ldr r1, [r4, r6]; str r1, [r5, r6]")
SEQUENCE(stores, "str r7, [r4, #4]; str r7, [r4, r6]")
SEQUENCE(computed_address, "adds r1, r4, #4; ldr r2, [r1]")
SEQUENCE(unaligned, "ldr.w r1, [r4, #1]")
SEQUENCE(multiple, "ldm.w r4, {r1, r2, r3}; ldrd r1, r2, [r4]")
SEQUENCE(products, "mul r1, r7, r7; mla r1, r7, r7, r1")
SEQUENCE(short_operands, "smull r1, r2, r6, r6; umlal r1, r2, r6, r6")
SEQUENCE(long_operands, "smull r1, r2, r7, r7; umlal r1, r2, r7, r7")
SEQUENCE(folded_if, "cmp r6, #0; itte ne; movne r1, #1; ldrne r1, [r4]; moveq r1, #2")
SEQUENCE(branches, "cmp r6, #0; bne 1f; beq 1f; nop; 1:")
SEQUENCE(smlad, ".inst.w 0xFB270107")

int main(void)
{
    static void (*const sequences[])(void) = {
        empty,    two_loads, three_loads,    dependent_loads, load_and_store, stores,   computed_address, unaligned,
        multiple, products,  short_operands, long_operands,   folded_if,      branches, smlad};
    void (*const sequence)(void) = sequences[board_request()[0]];
    board_start();
    sequence();
    board_stop();
    return 0;
}

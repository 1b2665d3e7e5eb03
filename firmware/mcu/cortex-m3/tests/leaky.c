/* What the Cortex-M3's constant-time test must catch. A request is a kind of leak and a secret byte. */
#include "board.h"
#include "memory.h"

enum { NONE, BRANCH, CONDITION, ADDRESS, LONG_MULTIPLY, DIVIDE, STACK };

static volatile uint8_t table[256];

static RUTILE_NOINLINE void leak(uint8_t kind, uint8_t secret)
{
    volatile uint8_t spilled = kind == STACK ? secret : 0;
    uint32_t a = secret, b = 3;
    if (kind == NONE) {
        rutile_declassify(&secret, 1);
        table[secret] = spilled;
        secret = 0;
    } else if (kind == BRANCH) {
        __asm__ volatile("cmp %0, #0; beq 1f; nop; 1:" : : "r"(a) : "cc");
    } else if (kind == CONDITION) {
        __asm__ volatile("cmp %0, #0; it ne; movne %1, #0" : "+r"(a), "+r"(b) : : "cc");
    } else if (kind == ADDRESS) {
        table[secret] = 1;
    } else if (kind == LONG_MULTIPLY) {
        __asm__ volatile("umull %0, %1, %0, %1" : "+r"(a), "+r"(b));
    } else if (kind == DIVIDE) {
        __asm__ volatile("udiv %0, %0, %1" : "+r"(a) : "r"(b));
    }
}

int main(void)
{
    board_start();
    leak(board_request()[0], board_request()[1]);
    board_stop();
    return 0;
}

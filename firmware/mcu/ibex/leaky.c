/* What Ibex's constant-time test must catch. A request is a kind of leak and a secret byte. */
#include "board.h"
#include "memory.h"

enum { NONE, BRANCH, DIVIDE, LOAD, STORE, LENGTH, STACK, HELPER };

static volatile uint8_t table[256];

static RUTILE_NOINLINE void leak(uint8_t kind, uint8_t secret)
{
    volatile uint8_t spilled = kind == STACK ? secret : 0;
    uint32_t a = 3;
    if (kind == NONE) {
        rutile_declassify(&secret, 1);
        table[secret] = spilled;
    } else if (kind == BRANCH) {
        /* Both ways lead to the same instruction, so only the time differs. */
        __asm__ volatile("beqz %0, 1f; 1:" : : "r"(secret));
    } else if (kind == DIVIDE) {
        __asm__ volatile("divu %0, %0, %1" : "+r"(a) : "r"(secret));
    } else if (kind == LOAD) {
        (void)table[secret];
    } else if (kind == STORE) {
        table[4 * secret] = 1;
    } else if (kind == LENGTH) {
        rutile_declassify(&a, secret);
    } else if (kind == HELPER) {
        table[0] = (uint8_t)(UINT64_MAX / secret >> 32);
    }
    *(volatile uint8_t *)&secret = 0;
}

int main(void)
{
    board_start();
    leak(board_request()[0], board_request()[1]);
    board_stop();
    return 0;
}

/* harness/board.h on the SoC of rtl/soc. The runner counts the cycles and watches the stack. */
#include "board.h"

#include "soc.h"

static inline void report_instructions(void)
{
    uint32_t retired;
    __asm__ volatile("csrr %0, minstret" : "=r"(retired));
    SOC_REGISTER(SOC_RETIRED) = retired;
}

rutile_mldsa_input board_request(void)
{
    return (const uint8_t *)SOC_FLASH;
}

void board_reply(const void *bytes, size_t count)
{
    for (const uint8_t *next = bytes; count; count--)
        SOC_REGISTER(SOC_OUTPUT) = *next++;
}

void board_start(void)
{
    uint32_t stack;
    __asm__ volatile("mv %0, sp" : "=r"(stack));
    SOC_REGISTER(SOC_STACK) = stack;
    report_instructions();
    SOC_REGISTER(SOC_PHASE) = 1;
}

void board_stop(void)
{
    SOC_REGISTER(SOC_PHASE) = 0;
    report_instructions();
}

void board_exit(void)
{
    SOC_REGISTER(SOC_EXIT) = 0;
}

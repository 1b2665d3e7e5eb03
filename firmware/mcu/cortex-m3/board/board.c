/* harness/board.h on an STM32F207, real or simulated. It stays on its 16 MHz reset clock, at which the flash
 * has no wait states. A program ends on a breakpoint, with its cycles and its reply in board_result. */
#include "board.h"

#define DEMCR (*(volatile uint32_t *)0xE000EDFC)
#define DEMCR_TRCENA (UINT32_C(1) << 24)
#define DWT_CTRL (*(volatile uint32_t *)0xE0001000)
#define DWT_CTRL_CYCCNTENA UINT32_C(1)
#define DWT_CYCCNT (*(volatile uint32_t *)0xE0001004)

extern uint32_t board_data[], board_data_image[], board_bss[], board_stack_limit[], board_stack_top[];
extern const uint8_t board_request_area[];

int main(void);
void board_reset(void);

volatile struct {
    uint32_t cycles, reply_bytes;
    uint8_t reply[8192];
} board_result;

static void halt(void)
{
    for (;;) {
    }
}

__attribute__((used, section(".vectors"))) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {board_stack_top, board_reset, halt, halt};

void board_reset(void)
{
    volatile uint32_t *word = board_data;
    for (const uint32_t *image = board_data_image; word < board_bss;)
        *word++ = *image++;
    while (word < board_stack_limit)
        *word++ = 0;
    DEMCR |= DEMCR_TRCENA;
    DWT_CTRL |= DWT_CTRL_CYCCNTENA;
    main();
    board_exit();
}

rutile_mldsa_input board_request(void)
{
    return board_request_area;
}

void board_reply(const void *bytes, size_t count)
{
    for (const uint8_t *next = bytes; count && board_result.reply_bytes < sizeof board_result.reply; count--)
        board_result.reply[board_result.reply_bytes++] = *next++;
}

void board_start(void)
{
    board_result.cycles = DWT_CYCCNT;
}

void board_stop(void)
{
    const uint32_t now = DWT_CYCCNT;
    board_result.cycles = now - board_result.cycles;
}

void board_exit(void)
{
    __asm__ volatile("bkpt" : : : "memory");
    halt();
}

#include "board.h"

#include <avr/io.h>

#include "wiring.h"

rutile_mldsa_input board_request(void)
{
    return RUTILE_MLDSA_IN_FLASH(WIRING_REQUEST);
}

void board_reply(const void *bytes, size_t count)
{
    for (const uint8_t *next = bytes; count; count--)
        _SFR_MEM8(WIRING_REPLY) = *next++;
}

void board_start(void)
{
    _SFR_MEM8(WIRING_COMMAND) = WIRING_START;
}

void board_stop(void)
{
    _SFR_MEM8(WIRING_COMMAND) = WIRING_STOP;
}

void board_exit(void)
{
    _SFR_MEM8(WIRING_COMMAND) = WIRING_EXIT;
}

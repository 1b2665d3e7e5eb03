/* Calls any one function, so that a test can try a routine alone.
 *
 *     request  u16 the function's word address, u16 a length, r8 to r25, that many bytes for the arena
 *     reply    r22 to r25, those bytes of the arena */
#include "board.h"
#include "memory.h"

/* These parameters fill r25 down to r8. */
typedef uint32_t any_function(uint64_t, uint64_t, uint16_t);

uint8_t arena[8192];

int main(void)
{
    struct {
        any_function *function;
        uint16_t bytes, r8;
        uint64_t r10, r18;
    } request;

    rutile_copy((uint8_t *)&request, board_request(), sizeof request);
    rutile_copy(arena, board_request() + sizeof request, request.bytes);
    board_start();
    const uint32_t result = request.function(request.r18, request.r10, request.r8);
    board_stop();
    board_reply(&result, sizeof result);
    board_reply(arena, request.bytes);
    board_exit();
    return 0;
}

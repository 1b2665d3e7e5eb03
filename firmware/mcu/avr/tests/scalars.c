/* scalars.h as functions that probe.c can call on arrays. */
#include "challenge.h"
#include "rounding.h"

void freeze_each(int32_t *x, unsigned count)
{
    for (; count; count--, x++)
        *x = rutile_freeze(*x);
}

/* Replaces each pair's first word by r1, and its second by r0. */
void decompose_each(int32_t *pair, unsigned count, int32_t gamma2)
{
    for (; count; count--, pair += 2) {
        const int32_t r = pair[0];
        pair[0] = rutile_high_bits(r, gamma2);
        pair[1] = rutile_low_bits(r, pair[0], gamma2);
    }
}

int32_t take_lane(uint32_t *word, unsigned bits)
{
    return rutile_challenge_take_lane(word, bits);
}

/* Keccak-f[1600] in C, for processors of up to 32 bits.
 *
 * A lane is two words, its even bits and its odd bits, so that rotating it is rotating each word. */
#include "memory.h"

#ifndef RUTILE_NATIVE_KECCAK

#define ROUNDS 24

RUTILE_INLINE uint32_t rotate(uint32_t word, unsigned by)
{
    return word << by % 32 | word >> (32 - by) % 32;
}

/* A word of lane (x, y) after theta and rho. An odd rotation exchanges the two words. */
RUTILE_INLINE uint32_t moved(const uint32_t *in, const uint32_t *d, unsigned x, unsigned y, unsigned rho,
                             unsigned half)
{
    const unsigned word = 2 * x + (half ^ (rho & 1));
    return rotate(in[10 * y + word] ^ d[word], (rho + 1 - half) / 2);
}

/* Half of plane y, from the five lanes that pi brings to it and their rho offsets. */
#define HALF_PLANE(y, half, rho0, rho1, rho2, rho3, rho4)                                              \
    do {                                                                                               \
        uint32_t b0 = moved(in, d, (3 * y + 0) % 5, 0, rho0, half);                                    \
        uint32_t b1 = moved(in, d, (3 * y + 1) % 5, 1, rho1, half);                                    \
        uint32_t b2 = moved(in, d, (3 * y + 2) % 5, 2, rho2, half);                                    \
        uint32_t b3 = moved(in, d, (3 * y + 3) % 5, 3, rho3, half);                                    \
        uint32_t b4 = moved(in, d, (3 * y + 4) % 5, 4, rho4, half);                                    \
        uint32_t *row = out + 10 * y + half;                                                           \
        row[0] = b0 ^ (~b1 & b2), row[2] = b1 ^ (~b2 & b3), row[4] = b2 ^ (~b3 & b4);                  \
        row[6] = b3 ^ (~b4 & b0), row[8] = b4 ^ (~b0 & b1);                                            \
    } while (0)

#define PLANE(y, ...)              \
    HALF_PLANE(y, 0, __VA_ARGS__); \
    HALF_PLANE(y, 1, __VA_ARGS__)

#define PARITY(word) (in[word] ^ in[10 + word] ^ in[20 + word] ^ in[30 + word] ^ in[40 + word])
#define THETA(x)                                                       \
    d[2 * x] = c[2 * ((x + 4) % 5)] ^ rotate(c[2 * ((x + 1) % 5) + 1], 1), \
          d[2 * x + 1] = c[2 * ((x + 4) % 5) + 1] ^ c[2 * ((x + 1) % 5)]

/* A round without iota. */
static RUTILE_NOINLINE void mix(uint32_t *RUTILE_RESTRICT out, const uint32_t *RUTILE_RESTRICT in)
{
    const uint32_t c[10] = {PARITY(0), PARITY(1), PARITY(2), PARITY(3), PARITY(4),
                            PARITY(5), PARITY(6), PARITY(7), PARITY(8), PARITY(9)};
    uint32_t d[10];
    THETA(0), THETA(1), THETA(2), THETA(3), THETA(4);
    PLANE(0, 0, 44, 43, 21, 14);
    PLANE(1, 28, 20, 3, 45, 61);
    PLANE(2, 1, 6, 25, 8, 18);
    PLANE(3, 27, 36, 10, 15, 56);
    PLANE(4, 62, 55, 39, 41, 2);
}

/* The round constants come from a shift register (FIPS 202, algorithm 5), here run by the compiler. */
#define STEP(r) (((r) << 1 ^ ((r) >> 7) * 0x71) & 0xFF)
#define STEPS(i, next)                                                                                  \
    R##i##_1 = STEP(R##i##_0), R##i##_2 = STEP(R##i##_1), R##i##_3 = STEP(R##i##_2),                    \
    R##i##_4 = STEP(R##i##_3), R##i##_5 = STEP(R##i##_4), R##i##_6 = STEP(R##i##_5), R##next##_0 = STEP(R##i##_6)
#define EACH_ROUND(f)                                                                                   \
    f(0, 1), f(1, 2), f(2, 3), f(3, 4), f(4, 5), f(5, 6), f(6, 7), f(7, 8), f(8, 9), f(9, 10), f(10, 11), \
    f(11, 12), f(12, 13), f(13, 14), f(14, 15), f(15, 16), f(16, 17), f(17, 18), f(18, 19), f(19, 20),  \
    f(20, 21), f(21, 22), f(22, 23), f(23, 24)
enum { R0_0 = 1, EACH_ROUND(STEPS) };

/* Output j is bit 2^j - 1 of the lane: bit 0 of the even word, or bit 2^(j - 1) - 1 of the odd one. */
#define BIT(i, j) ((uint32_t)(R##i##_##j & 1) << ((1 << j) - 1) / 2)
#define CONSTANT(i, next) BIT(i, 0), BIT(i, 1) | BIT(i, 2) | BIT(i, 3) | BIT(i, 4) | BIT(i, 5) | BIT(i, 6)
static const uint32_t round_constants[2 * ROUNDS] RUTILE_TABLE = {EACH_ROUND(CONSTANT)};

void rutile_keccak_permute(uint32_t state[50])
{
    uint32_t other[50], *from = state, *to = other;
    for (const uint32_t *constant = round_constants; constant < round_constants + 2 * ROUNDS; constant += 2) {
        uint32_t *spent = from;
        mix(to, from);
        to[0] ^= rutile_table_word(round_constants, constant);
        to[1] ^= rutile_table_word(round_constants, constant + 1);
        from = to, to = spent;
    }
    rutile_wipe_words(other, 50);
}

/* Exchanges the bits of `low` at mask << shift with those of `high` at mask. */
RUTILE_INLINE void exchange(uint32_t *low, uint32_t *high, uint32_t mask, unsigned shift)
{
    uint32_t difference = (*low >> shift ^ *high) & mask;
    *high ^= difference;
    *low ^= difference << shift;
}

RUTILE_INLINE uint32_t load(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

RUTILE_INLINE void store(uint8_t *bytes, uint32_t word)
{
    bytes[0] = (uint8_t)word, bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16), bytes[3] = (uint8_t)(word >> 24);
}

/* Interleaving rotates the six bits of a bit's index, and five exchanges with the top one do that. */
void rutile_keccak_xor_lanes(uint32_t state[50], unsigned first, const uint8_t *bytes, unsigned count)
{
    for (state += 2 * first; count; count--, state += 2, bytes += 8) {
        uint32_t low = load(bytes), high = load(bytes + 4);
        exchange(&low, &high, 0x0000FFFF, 16);
        exchange(&low, &high, 0x00FF00FF, 8);
        exchange(&low, &high, 0x0F0F0F0F, 4);
        exchange(&low, &high, 0x33333333, 2);
        exchange(&low, &high, 0x55555555, 1);
        state[0] ^= low, state[1] ^= high;
    }
}

void rutile_keccak_read_lanes(const uint32_t state[50], unsigned first, uint8_t *bytes, unsigned count)
{
    for (state += 2 * first; count; count--, state += 2, bytes += 8) {
        uint32_t low = state[0], high = state[1];
        exchange(&low, &high, 0x55555555, 1);
        exchange(&low, &high, 0x33333333, 2);
        exchange(&low, &high, 0x0F0F0F0F, 4);
        exchange(&low, &high, 0x00FF00FF, 8);
        exchange(&low, &high, 0x0000FFFF, 16);
        store(bytes, low), store(bytes + 4, high);
    }
}
#endif

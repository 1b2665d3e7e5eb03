/* Arithmetic on single coefficients, as ring.h, rounding.h and challenge.h define it.
 *
 * avr-gcc shifts a long one bit at a time, multiplies it in libgcc, and may test a sign with a skip. */
#ifndef RUTILE_AVR_SCALARS_H
#define RUTILE_AVR_SCALARS_H

/* Keeps the compiler from merging two cheap shifts into one loop. */
#define RUTILE_OPAQUE(variable) __asm__("" : "+r"(variable))

RUTILE_INLINE int32_t rutile_sign_mask(int32_t x)
{
    __asm__("lsl  %D0      \n"
            "sbc  %A0, %A0 \n"
            "mov  %B0, %A0 \n"
            "movw %C0, %A0 \n"
            : "+r"(x));
    return x;
}

/* With h the nearest integer to x / 2^23, x - hq is centred and fits three bytes. */
RUTILE_INLINE int32_t rutile_freeze(int32_t x)
{
    uint8_t h, sign, t;
    __asm__("mov  %[t], %C0        \n"
            "mov  %[h], %D0        \n"
            "subi %[t], -0x40      \n"
            "sbci %[h], -1         \n"
            "lsl  %[t]             \n"
            "rol  %[h]             \n"
            "sbc  %[sign], %[sign] \n"

            "sub  %A0, %[h]        \n" /* - h */
            "sbc  %B0, %[sign]     \n"
            "sbc  %C0, %[sign]     \n"
            "ldi  %[t], 32         \n" /* + 2^13 h */
            "muls %[h], %[t]       \n"
            "add  %B0, r0          \n"
            "adc  %C0, r1          \n"
            "clr  r1               \n" /* - 2^23 h */
            "clr  %D0              \n"
            "lsr  %[h]             \n"
            "ror  %D0              \n"
            "eor  %C0, %D0         \n"

            "mov  %[h], %C0        \n" /* + q, if negative */
            "lsl  %[h]             \n"
            "sbc  %[h], %[h]       \n"
            "mov  %[t], %[h]       \n"
            "andi %[t], 0xE0       \n"
            "lsr  %[h]             \n"
            "adc  %A0, r1          \n"
            "adc  %B0, %[t]        \n"
            "adc  %C0, %[h]        \n"
            "clr  %D0              \n"
            : "+r"(x), [h] "=&d"(h), [sign] "=&r"(sign), [t] "=&d"(t));
    return x;
}

/* a * b / 2^24. */
RUTILE_INLINE uint8_t rutile_top_byte_of_product(uint16_t a, uint16_t b)
{
    uint16_t high;
    uint8_t middle, zero;
    __asm__("clr  %[zero]        \n"
            "mul  %B[a], %B[b]   \n"
            "movw %A0, r0        \n"
            "mul  %A[a], %A[b]   \n"
            "mov  %[middle], r1  \n"
            "mul  %A[a], %B[b]   \n"
            "add  %[middle], r0  \n"
            "adc  %A0, r1        \n"
            "adc  %B0, %[zero]   \n"
            "mul  %B[a], %A[b]   \n"
            "add  %[middle], r0  \n"
            "adc  %A0, r1        \n"
            "adc  %B0, %[zero]   \n"
            "clr  r1             \n"
            : "=&r"(high), [middle] "=&r"(middle), [zero] "=&r"(zero)
            : [a] "r"(a), [b] "r"(b));
    return (uint8_t)(high >> 8);
}

/* Both values of 2 gamma2 are multiples of 256, and what remains is divided by a reciprocal. */
RUTILE_INLINE int32_t rutile_high_bits(int32_t r, int32_t gamma2)
{
    const uint16_t units = (uint16_t)((uint32_t)(r + gamma2 - 1) >> 8);
    if (gamma2 == RUTILE_GAMMA2_WIDE)
        return rutile_top_byte_of_product(units, 32801) >> 2 & 15;    /* 2^26 / 2046 */
    const uint8_t r1 = rutile_top_byte_of_product(units, 45101) >> 1; /* 2^25 / 744 */
    return r1 & (uint8_t)((int8_t)(r1 - 44) >> 7);
}

RUTILE_INLINE int32_t rutile_from_high_bits(int32_t r1, int32_t gamma2)
{
    uint16_t units = (uint16_t)r1 * (uint16_t)(2 * gamma2 >> 8);
    RUTILE_OPAQUE(units);
    return (int32_t)((uint32_t)units << 8);
}

RUTILE_INLINE uint32_t rutile_shift_to_lane(uint32_t x, unsigned shift)
{
    if (shift & 16)
        x <<= 16;
    if (shift & 8)
        x <<= 8;
    for (uint8_t left = shift & 7; left; left--)
        x <<= 1;
    return x;
}

/* For lanes of 8, 10 or 16 bits. */
RUTILE_INLINE int32_t rutile_challenge_take_lane(uint32_t *word, unsigned bits)
{
    uint32_t rest = *word;
    int32_t lane;
    if (bits == 8) {
        lane = (int8_t)rest;
        rest = (rest - (uint32_t)lane) >> 8;
    } else if (bits == 16) {
        lane = (int16_t)rest;
        rest = (rest - (uint32_t)lane) >> 16;
    } else {
        lane = (int16_t)((rest & 1023) ^ 512) - 512;
        rest = (rest - (uint32_t)lane) >> 8;
        RUTILE_OPAQUE(rest);
        rest >>= 2;
    }
    *word = rest;
    return lane;
}

#endif

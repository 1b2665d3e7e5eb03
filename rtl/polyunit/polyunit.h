/* The polynomial unit's registers and instructions. See docs/designs/polyunit.md. */
#ifndef POLYUNIT_H
#define POLYUNIT_H

#include <stdint.h>

/* Byte offsets. Every access is a whole, aligned 32-bit word. */
#define POLYUNIT_CONTROL 0x0000u
#define POLYUNIT_STATUS 0x0004u
#define POLYUNIT_CYCLES 0x0008u
#define POLYUNIT_CONFIG 0x000cu
#define POLYUNIT_PROGRAM(index) (0x0800u + 4u * (index))
#define POLYUNIT_COEFFICIENT(slot, index) (0x8000u + 0x400u * (slot) + 4u * (index))

#define POLYUNIT_PROGRAM_WORDS 512u
#define POLYUNIT_COEFFICIENTS 256u

#define POLYUNIT_CONTROL_RUN 1u
#define POLYUNIT_CONTROL_SABER 2u /* work modulo Saber's prime, not Dilithium's */

/* Writing a one to an error flag clears it. */
#define POLYUNIT_STATUS_BUSY 1u
#define POLYUNIT_STATUS_BAD_INSTRUCTION 2u
#define POLYUNIT_STATUS_BAD_ACCESS 4u
#define POLYUNIT_STATUS_PC(status) ((status) >> 16)

#define POLYUNIT_CONFIG_SABER_BITS(config) ((config) & 0xffu)
#define POLYUNIT_CONFIG_BUTTERFLIES(config) ((config) >> 8 & 0xffu)
#define POLYUNIT_CONFIG_SLOTS(config) ((config) >> 16 & 0xffu)

#define POLYUNIT_INSTRUCTION(op, result, a, b) \
  ((uint32_t)(op) | (uint32_t)(a) << 8 | (uint32_t)(b) << 16 | (uint32_t)(result) << 24)

#define POLYUNIT_NULL POLYUNIT_INSTRUCTION(0, 0, 0, 0)
#define POLYUNIT_NTT(a) POLYUNIT_INSTRUCTION(1, 0, a, 0)
#define POLYUNIT_INTT(a) POLYUNIT_INSTRUCTION(2, 0, a, 0)
#define POLYUNIT_MUL(result, a, b) POLYUNIT_INSTRUCTION(3, result, a, b)
#define POLYUNIT_ADD(result, a, b) POLYUNIT_INSTRUCTION(4, result, a, b)
#define POLYUNIT_SUB(result, a, b) POLYUNIT_INSTRUCTION(5, result, a, b)
#define POLYUNIT_END POLYUNIT_INSTRUCTION(7, 0, 0, 0)

#endif

/* The parts of the library that AVR assembly replaces. */
#ifndef RUTILE_NATIVE_H
#define RUTILE_NATIVE_H

#ifdef __clang__
#error "The AVR back end needs avr-gcc: Clang cannot give inline assembly an operand of 32 bits."
#elif !defined(__AVR_HAVE_MUL__)
#error "The AVR back end needs -mmcu, and a part with a multiplier."
#endif

#if !RUTILE_MLDSA_SMALL
#error "The AVR back end has only the small build: the fast one needs more RAM than an ATmega has."
#endif

#define RUTILE_NATIVE_KECCAK
#define RUTILE_NATIVE_NTT
#define RUTILE_NATIVE_PRODUCT
#define RUTILE_NATIVE_SPARSE
#define RUTILE_NATIVE_PACK
#define RUTILE_NATIVE_SCALARS

#define RUTILE_INTT_INPUT_BOUND (INT32_C(1) << 27)

/* The permutation wipes its own frame, which is the deepest. */
#define RUTILE_OPTIMISED_HASH_STACK_BYTES 192

#include "scalars.h"

#endif

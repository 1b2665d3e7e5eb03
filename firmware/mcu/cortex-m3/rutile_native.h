/* The parts of src/backend.h that this folder replaces. */
#ifndef RUTILE_NATIVE_H
#define RUTILE_NATIVE_H

#define RUTILE_NATIVE_KECCAK
#define RUTILE_NATIVE_NTT
#define RUTILE_NATIVE_VARTIME_NTT
#define RUTILE_NATIVE_ACCUMULATE
#if !RUTILE_MLDSA_SMALL
#define RUTILE_NATIVE_SPARSE
#endif

#define RUTILE_OPTIMISED_STACK_BYTES 512

#endif

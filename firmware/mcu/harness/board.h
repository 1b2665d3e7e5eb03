/* What a chip and its runner provide to a program that is measured or tested.
 *
 * A runner is started as `runner PROGRAM.elf`. Requests and answers each follow their length, a
 * little-endian u32, on its standard input and output. For each request it resets the chip, puts the bytes
 * where board_request points, and runs until board_exit. It answers, in little-endian:
 *
 *     u64  cycles         from board_start to board_stop
 *     u64  instructions   likewise
 *     u32  RAM            the stack that was used between them, and any statics of the library
 *     ...  the bytes that went to board_reply
 *
 * If the program faults or never ends, the runner says why on its standard error and exits. */
#ifndef RUTILE_BOARD_H
#define RUTILE_BOARD_H

#include "rutile_mldsa.h"

rutile_mldsa_input board_request(void);
void board_reply(const void *bytes, size_t count);
void board_start(void);
void board_stop(void);
void board_exit(void);

/* The kernels that the chip offers, in the order of its description in crates/targets. Each works in
 * place on `a`. `b` and `spare` are theirs to change. With JOB_LARGE_RINGS, `a` and `b` may be longer. */
typedef void board_kernel(int32_t a[256], int32_t b[256], uint32_t spare[512]);
extern board_kernel *const board_kernels[];

#endif

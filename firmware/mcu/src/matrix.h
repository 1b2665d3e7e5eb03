/* The matrix A (ExpandA, algorithm 32), from work->rho. */
#ifndef RUTILE_MATRIX_H
#define RUTILE_MATRIX_H

#include "work.h"

#define RUTILE_ENTRY_BYTES (3 * RUTILE_N)

void rutile_matrix_clear_sums(rutile_work *work, const rutile_mldsa_params *p);

/* Adds a column times the transform in work->scratch to the sums. `cache` is null, or holds the matrix. */
void rutile_matrix_add_column(rutile_work *work, const rutile_mldsa_params *p, unsigned column,
                              const uint8_t *cache);

/* Writes the k * l entries, column by column, as candidates that are all accepted. */
void rutile_matrix_expand(rutile_work *work, const rutile_mldsa_params *p, uint8_t *cache);

#endif

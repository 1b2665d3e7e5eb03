/* What generating a key shares with checking one: t = A * s1 + s2, and the test for a blank key. */
#ifndef RUTILE_KEYS_H
#define RUTILE_KEYS_H

#include "work.h"

/* Adds a column of the matrix times a packed polynomial of s1 to the sums. */
void rutile_key_add_column(rutile_work *work, const rutile_mldsa_params *p, unsigned column, rutile_mldsa_input s1);

/* Adds a packed polynomial of s2 to a row, and splits it (Power2Round, algorithm 35). Packs t0 into `t0`,
 * which may be the row's sum, and leaves t1 in work->scratch. */
void rutile_key_split_row(rutile_work *work, const rutile_mldsa_params *p, unsigned row, rutile_mldsa_input s2,
                          uint8_t *t0);

/* Every part of a key is a whole number of these. */
#define RUTILE_KEY_PIECE_BYTES 32

/* Negative if any piece of these bytes starts with 16 that are all zeros or all ones. The chance of that in
 * a generated key is below 2^-90. */
int32_t rutile_key_blank_margins(rutile_work *work, rutile_mldsa_input key, size_t bytes);

#endif

# A row of the matrix A times a vector.
#
# Nothing runs under the blocking port's permutations, so there is no gain in multiplying an entry as
# it arrives. A row's entries are stored, and each vector of the result is then summed in a
# register. If MATRIX_CACHE is set, the first entries stay for later passes.
.once
.include "mldsa/kernels/blocking/entry.s"
.if NATIVE_LANES
  .include "mldsa/kernels/vector/row_sum.s"
.else
  .include "mldsa/kernels/scalar/row_sum.s"
.endif

variable row_nonce                      # 256 times the next row's number
variable row_entries, 4 * L             # where each entry of the row is

.if MATRIX_CACHE
  .equ CACHED_ENTRY_BYTES, POLY_BYTES
  variable cache_cursor
  variable cache_is_full
.endif

.macro matrix_workspace
  workspace uncached_entries, L * POLY_BYTES
.endm

# Starts a pass over the matrix of `rho`. arg0 is nonzero if there has been a pass before.
# Changes tmp0.
.text
.func open_matrix, sampling
  sw      x0, row_nonce(x0)
  .if MATRIX_CACHE
    sw      arg0, cache_is_full(x0)
    la      tmp0, matrix_cache
    sw      tmp0, cache_cursor(x0)
  .endif
  ret
.endfunc

# Ends the pass. Each entry has closed its own hash.
# Changes nothing.
.func close_matrix, sampling
  .if MATRIX_CACHE
    sw      x0, cache_is_full(x0)
  .endif
  ret
.endfunc

# Samples the next row of the matrix, and multiplies it by a vector.
#
# arg0: receives the next row of A times the vector, out of the NTT domain, within INTT_BOUND.
# arg1: L transformed polynomials.
# Changes tmp0..tmp3, arg0..arg1, x6..x9, x15..x17, w0..w31.
.func matrix_row, arithmetic
  .reg nonce, x15
  .reg slot, x16
  .reg uncached, x17
  lw      nonce, row_nonce(x0)
  addi    tmp0, nonce, 256
  sw      tmp0, row_nonce(x0)
  li      slot, 0
  la      uncached, uncached_entries
  loopi   L
    mv      entry, uncached
    .if MATRIX_CACHE
      lw      tmp0, cache_cursor(x0)
      la      tmp1, matrix_cache + CACHED_ENTRIES * POLY_BYTES
      beq     tmp0, tmp1, .sample
      mv      entry, tmp0
      addi    tmp0, tmp0, POLY_BYTES
      sw      tmp0, cache_cursor(x0)
      lw      tmp0, cache_is_full(x0)
      bnez    tmp0, .have_entry
.sample:
    .endif
    mv      tmp2, nonce
    call    sample_entry
.have_entry:
    sw      entry, row_entries(slot)
    addi    slot, slot, 4
    addi    nonce, nonce, 1
    addi    uncached, uncached, POLY_BYTES
  .endloop

  # x3 and up point at the entries.
  .for column, 0, L
    lw      x[3 + column], row_entries + 4 * column(x0)
  .endfor
  sum_products
  j       intt
.endfunc

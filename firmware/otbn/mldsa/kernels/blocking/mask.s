# ExpandMask (FIPS 204, algorithm 34) for one polynomial.
.once
.include "mldsa/kernels/vector/response.s"

# Reads a polynomial of y from the finished hash.
#
# arg0: receives y, below 2q.   arg1: receives its Z_BYTES of encoding.
# Changes tmp0..tmp1, arg0..arg1, w0..w5, w16..w21, w28..w29, w31.
.text
.func sample_mask, sampling
  .reg even_y, w4
  .reg odd_y, w5
  mv      tmp1, arg1
  loopi   Z_BITS
    hash_read_line w31
    store   w31, 0(tmp1++)
  .endloop

  load_response_constants
  loopi   16 / period(Z_BITS)
    begin_streams
    .rept period(Z_BITS)
      take_quarters Z_BITS, arg1
      spread_quarters even_y, odd_y, Z_BITS
      store_decoded even_y, arg0
      store_decoded odd_y, arg0
    .endr
  .endloop
  ret
.endfunc

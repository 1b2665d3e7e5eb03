# ExpandMask (FIPS 204, algorithm 34) for one polynomial.
.once
.include "response.s"

# Reads the finished hash.
#
# arg0: receives y, below 2q.   arg1: receives its Z_BYTES of encoding.
.text
.func sample_mask, sampling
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
      spread_quarters w4, w5, Z_BITS
      store_decoded w4, arg0
      store_decoded w5, arg0
    .endr
  .endloop
  ret
.endfunc

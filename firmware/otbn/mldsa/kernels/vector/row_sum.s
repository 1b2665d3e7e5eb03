# The inner product behind a row of the matrix (see mldsa/kernels/blocking/matrix.s).
.once
.include "mldsa/params.s"
.include "mldsa/kernels/vector/intt.s"
.include "mldsa/kernels/vector/ntt.s"

# Multiplies the L entries at x3 and up by the vector at arg1, and writes their sum at arg0.
# Changes x16, and those pointers but for arg0.
.macro sum_products
  .reg sum_cursor, x16
  mv      sum_cursor, arg0
  loopi   POLY_BYTES / LINE
    .for column, 0, L
      load    w30, 0(x[3 + column]++)
      .if column < L - 1
        load    w31, column * POLY_BYTES(arg1)
      .else
        load    w31, column * POLY_BYTES(arg1++)
      .endif
      multiply w[column ? 31 : 29], w30, w31
      .if column
        bn.addv.8s w29, w29, w31
      .endif
    .endfor
    store   w29, 0(sum_cursor++)
  .endloop
.endm

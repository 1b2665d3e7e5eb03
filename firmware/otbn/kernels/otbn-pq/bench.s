# The transforms and the pointwise product alone, for the ring that a file in bench/ describes.
.include "transforms.s"

.bss
.globl poly_a, poly_b
.buffer poly_a, POLY_BYTES
.buffer poly_b, POLY_BYTES

.section .text.start
.func bench_setup
  call    init_kernels
  la      arg0, poly_a
  la      arg1, poly_b
  ret
.endfunc

.if N == 1 << LAYERS
  .equ POINTWISE_TABLE_BYTES, 0

  # The polynomial at arg0 becomes its product with that at arg1, over R.
  .text
  .func pointwise, arithmetic
    loopi   POLY_BYTES / LINE
      load    w30, 0(arg0)
      load    w31, 0(arg1++)
      multiply_group w30, w30, w31
      store   w30, 0(arg0++)
    .endloop
    ret
  .endfunc
.else
  .include "pair_products.s"
.endif
pointwise_end:

.macro describe kernel, factor, code_end, data_bytes
  .globl bench_\kernel, \kernel\()_factor, \kernel\()_bound, \kernel\()_code_bytes, \kernel\()_data_bytes
  .equ bench_\kernel, \kernel
  .equ \kernel\()_factor, \factor
  .equ \kernel\()_bound, Q
  .equ \kernel\()_code_bytes, \code_end - \kernel
  .equ \kernel\()_data_bytes, \data_bytes
.endm

describe ntt, 1, intt, TWIDDLE_BYTES
describe intt, 1, pointwise, TWIDDLE_BYTES
describe pointwise, invmod(R, Q), pointwise_end, POINTWISE_TABLE_BYTES

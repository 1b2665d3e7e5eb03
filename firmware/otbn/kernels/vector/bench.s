# The transforms and the pointwise product alone, from memory to memory in the standard's order.
.equ STANDARD_ORDER, 1
.include "ntt.s"
.include "intt.s"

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

# The schemes never store a pointwise product: see matrix.s.
.text
.func pointwise, arithmetic
  loopi   POLY_BYTES / LINE
    load    w30, 0(arg0)
    load    w31, 0(arg1++)
    multiply w30, w30, w31
    store   w30, 0(arg0++)
  .endloop
  ret
.endfunc
pointwise_end:

.macro describe kernel, factor, bound, code_end, data_bytes
  .globl bench_\kernel, \kernel\()_factor, \kernel\()_bound, \kernel\()_code_bytes, \kernel\()_data_bytes
  .globl \kernel\()_signed
  .equ bench_\kernel, \kernel
  .equ \kernel\()_signed, SIGNED_LANES
  .equ \kernel\()_factor, \factor
  .equ \kernel\()_bound, \bound
  .equ \kernel\()_code_bytes, \code_end - \kernel
  .equ \kernel\()_data_bytes, \data_bytes
.endm

describe ntt, 1, NTT_BOUND, intt, NTT_TABLE_BYTES + (SIGNED_LANES ? 0 : LINE)
describe intt, R, INTT_BOUND, pointwise, INTT_TABLE_BYTES
describe pointwise, invmod(R, Q), SIGNED_LANES ? Q / 2 + 1 : Q + Q / 512 + 1, pointwise_end, 0

# The scalar transforms and the pointwise product alone, from memory to memory in the standard's
# order, with whichever multiplication has been included.
.equ STANDARD_ORDER, 1
.include "benches/interface.s"
.include "mldsa/kernels/scalar/transforms.s"

define_bench 32 * LINE, name_wide_registers

# The polynomial at arg0 becomes its product with that at arg1, times REDUCTION_FACTOR.
# The schemes never store a pointwise product: see mldsa/kernels/scalar/row_sum.s.
# Changes tmp0, arg0..arg1, w0..w3, w16..w19, w26..w27, w30..w31.
.text
.func pointwise, arithmetic
  .def by_even(i) = limb(2, i)
  .def by_odd(i) = limb(3, i)
  load_limb_constants
  load_reduction_constants
  loopi   32
    load    w30, 0(arg0)
    split_words w0, w1, w30
    load    w30, 0(arg1++)
    split_words w2, w3, w30
    limb_products w0, w0, by_even
    limb_products w1, w1, by_odd
    reduce_products w0
    reduce_products w1
    bn.or   w30, w0, w1 << 32
    store   w30, 0(arg0++)
  .endloop
  ret
pointwise_end:
.endfunc

describe ntt, 1, NTT_BOUND, TWIDDLE_TABLE_BYTES
describe intt, 1, INTT_BOUND, TWIDDLE_TABLE_BYTES
describe pointwise, REDUCTION_FACTOR, REDUCTION_BOUND, 0

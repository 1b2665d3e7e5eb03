# Kyber's kernels, from memory to memory in the standard's order.
.include "bench_interface.s"
.include "transforms.s"
.include "base_product.s"

define_bench POLY_BYTES, call init_kernels

describe ntt, 1, NTT_BOUND, TWIDDLE_TABLE_BYTES + (SIGNED_LANES ? 0 : LINE), SIGNED_LANES
describe intt, 1, INTT_BOUND, TWIDDLE_TABLE_BYTES, SIGNED_LANES
describe pointwise, invmod(R, Q), POINTWISE_BOUND, POINTWISE_TABLE_BYTES, SIGNED_LANES

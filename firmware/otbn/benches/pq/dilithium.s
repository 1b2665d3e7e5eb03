# The kernels of ML-DSA and Dilithium.
.include "mldsa/ring.s"
.include "benches/pq/kernels.s"

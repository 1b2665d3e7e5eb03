# The kernels of ML-DSA and Dilithium.
.include "ring.s"
.include "bench.s"

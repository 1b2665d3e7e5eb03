# The kernel bench with Montgomery's multiplication.
.include "mldsa/kernels/scalar/montgomery.s"
.include "benches/scalar/kernels.s"

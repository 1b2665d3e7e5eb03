# The kernel bench with Plantard's multiplication.
.include "mldsa/kernels/scalar/plantard.s"
.include "benches/scalar/kernels.s"

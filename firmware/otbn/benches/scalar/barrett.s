# The kernel bench with Barrett's multiplication.
.include "mldsa/kernels/scalar/barrett.s"
.include "benches/scalar/kernels.s"

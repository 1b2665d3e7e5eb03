# The kernel bench with Plantard's multiplication.
.include "kernels/otbn-base/plantard.s"
.include "kernels.s"

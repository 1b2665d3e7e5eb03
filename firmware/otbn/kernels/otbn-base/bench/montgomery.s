# The kernel bench with Montgomery's multiplication.
.include "kernels/otbn-base/montgomery.s"
.include "kernels.s"

# The kernel bench with Barrett's multiplication.
.include "kernels/otbn-base/barrett.s"
.include "kernels.s"

# The bench of today's OTBN, one kernel at a time, to fit the 3 KiB that the host can reach.
.include "benches/interface.s"
.equ MEASURED, KERNEL_ntt
.include "benches/vector/kernels.s"

# The bench of today's OTBN, one kernel at a time, to fit the 3 KiB that the host can reach.
.include "bench_interface.s"
.equ MEASURED, KERNEL_pointwise
.include "kernels/vector/bench.s"

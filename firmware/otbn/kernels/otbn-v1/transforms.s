# Part of the bench of otbn-base, which then fits the 3 KiB that the host can reach.
.include "bench_interface.s"
.equ MEASURED, KERNEL_ntt + KERNEL_intt
.include "bench/plantard.s"

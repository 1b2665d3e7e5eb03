# Part of the bench of otbn-base, which then fits the 3 KiB that the host can reach.
.include "benches/interface.s"
.equ MEASURED, KERNEL_pointwise
.include "benches/scalar/plantard.s"

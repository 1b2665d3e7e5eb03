# The kernels of Falcon-512.
.equ Q, 12289
.equ N, 512
.equ LAYERS, 9
.equ PSI, 49
.include "benches/pq/kernels.s"

# The kernels of Falcon-1024.
.equ Q, 12289
.equ N, 1024
.equ LAYERS, 10
.equ PSI, 7
.include "benches/pq/kernels.s"

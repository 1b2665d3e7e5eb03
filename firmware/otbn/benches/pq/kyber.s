# The kernels of Kyber, whose transform stops at pairs.
.equ Q, 3329
.equ N, 256
.equ LAYERS, 7
.equ PSI, 17
.include "benches/pq/kernels.s"

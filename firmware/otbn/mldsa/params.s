# The parameter sets (FIPS 204, table 1) and the layout of their encodings.
#
# Build parameters: PARAMS is 44, 65 or 87. With ROUND3 = 1 they stand for Dilithium2, 3 and 5
# of round 3.1, which differ only in some hash inputs and lengths.
.once
.include "lib/conventions.s"
.include "mldsa/ring.s"

switch ROUND3, 0

.macro parameter_set k, l, eta, tau, gamma1_bits, buckets, omega, lambda
  .equ K, \k
  .equ L, \l
  .equ ETA, \eta
  .equ TAU, \tau
  .equ GAMMA1, 1 << \gamma1_bits
  .equ BUCKETS, \buckets                # the number of values that HighBits takes
  .equ OMEGA, \omega
  .equ LAMBDA, \lambda
.endm

.if PARAMS == 44
  parameter_set k=4, l=4, eta=2, tau=39, gamma1_bits=17, buckets=44, omega=80, lambda=128
.elseif PARAMS == 65
  parameter_set k=6, l=5, eta=4, tau=49, gamma1_bits=19, buckets=16, omega=55, lambda=192
.elseif PARAMS == 87
  parameter_set k=8, l=7, eta=2, tau=60, gamma1_bits=19, buckets=16, omega=75, lambda=256
.else
  .error "PARAMS must be 44, 65 or 87"
.endif

# Tests lower this, to make the matrix sampler's rejections common. The result is not ML-DSA.
option CANDIDATE_LIMIT, Q, Q / 32, Q, "CANDIDATE_LIMIT must be from Q / 32 to Q"

.equ BETA, TAU * ETA
.equ ALPHA, (Q - 1) / BUCKETS
.equ GAMMA2, ALPHA / 2

# Bits a coefficient. A packed polynomial takes as many lines.
.equ S_BITS, bitlen(2 * ETA)
.equ T0_BITS, 13
.equ T1_BITS, bitlen(Q - 1) - T0_BITS
.equ Z_BITS, bitlen(GAMMA1)
.equ W1_BITS, bitlen(BUCKETS - 1)

.equ S_BYTES, S_BITS * LINE
.equ T0_BYTES, T0_BITS * LINE
.equ T1_BYTES, T1_BITS * LINE
.equ Z_BYTES, Z_BITS * LINE
.equ W1_BYTES, W1_BITS * LINE

.equ SEED_BYTES, 32
.equ LONG_SEED_BYTES, 64
.equ MU_BYTES, 64
.equ TR_BYTES, ROUND3 ? 32 : 64
.equ CHALLENGE_BYTES, ROUND3 ? 32 : LAMBDA / 4

# Public key: rho, t1.
.equ PK_T1, SEED_BYTES
.equ PK_BYTES, PK_T1 + K * T1_BYTES

# Private key: rho, K, tr, s1, s2, t0.
.equ SK_KEY, SEED_BYTES
.equ SK_TR, SK_KEY + SEED_BYTES
.equ SK_S1, SK_TR + TR_BYTES
.equ SK_S2, SK_S1 + L * S_BYTES
.equ SK_T0, SK_S2 + K * S_BYTES
.equ SK_BYTES, SK_T0 + K * T0_BYTES

# Signature: the challenge, z, the hints' positions, and where each row's positions end.
.equ SIG_Z, CHALLENGE_BYTES
.equ SIG_HINTS, SIG_Z + L * Z_BYTES
.equ SIG_BYTES, SIG_HINTS + OMEGA + K

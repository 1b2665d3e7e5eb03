# The kernels in this folder serve every machine with 32-bit SIMD lanes. The machine's other folders
# have lanes.s (modular arithmetic and moves between lanes), matrix.s and mask.s.
#
# All but the transforms also serve otbn-base, whose additions carry from lane to lane. So a lane may
# go negative only within a linear sum or when that rejects anyway, and shifts go through shifts.s.
#
# A polynomial is 32 vectors of eight lanes each, and is reduced lazily. In the NTT domain
# they are in the standard's order. Outside it they are in "pair order": coefficient
# 16g + 2l + b is lane l of vector 2g + b. Sixteen fields of 16 bits in one line ("halves") then
# split into two vectors with a mask and a shift, and the transforms reorder for free.
.once
.include "params.s"
.include "wide.s"

.equ POLY_BYTES, 32 * LINE
.equ HALVES_BYTES, 16 * LINE

switch STANDARD_ORDER, 0

# Which of a group's 16 coefficients is in this lane of its vector b.
.def in_group(b, lane) = STANDARD_ORDER ? 8 * b + lane : 2 * lane + b

# The machine's `multiply` divides by R, so constant factors carry one.
.def montgomery(x) = mod(x * R, Q)

# The two vectors of a line of halves. `mask` selects the low half, or part of it.
.macro split_halves even, odd, halves, mask
  bn.and  \even, \mask, \halves
  bn.and  \odd, \mask, \halves >> 16
.endm

# result = 0 if `vector` is zero, and not 0 otherwise, without a branch.
.macro any_set result, vector
  bn.addi \vector, \vector, 0
  csrr    \result, fg0
  andi    \result, \result, FLAG_Z
  xori    \result, \result, FLAG_Z
.endm

.include "lanes.s"
option SMALL_PRODUCTS, 0, 0, SIGNED_LANES, "SMALL_PRODUCTS must be 0 on this machine"

.section .rodata.modulus
.balign LINE
modulus:
  .word   Q, MONTGOMERY_MU, 0, 0, 0, 0, 0, 0

.text
.func init_kernels
  name_wide_registers
  load    w31, modulus(x0)
  bn.wsrw mod, w31
  ret
.endfunc

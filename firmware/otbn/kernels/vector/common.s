# The kernels in this folder serve every machine with 32-bit SIMD lanes. The machine's own folder
# has lanes.s (modular arithmetic and moves between lanes), matrix.s and mask.s.
#
# A polynomial is 32 vectors of eight lanes each, and is reduced lazily. In the NTT domain
# they are in the standard's order. Outside it they are in "pair order": coefficient
# 16g + 2l + b is lane l of vector 2g + b. Sixteen fields of 16 bits in one line ("halves") then
# split into two vectors with a mask and a shift, and the transforms reorder for free.
.once
.include "params.s"

.equ POLY_BYTES, 32 * LINE
.equ HALVES_BYTES, 16 * LINE

# Tests lower this, to make the matrix sampler's rejections common.
.ifndef CANDIDATE_LIMIT
  .equ CANDIDATE_LIMIT, Q
.endif

.ifndef STANDARD_ORDER
  .equ STANDARD_ORDER, 0
.endif

# Which of a group's 16 coefficients is in this lane of its vector b.
.def in_group(b, lane) = STANDARD_ORDER ? 8 * b + lane : 2 * lane + b

# The machine's `multiply` divides by R, so constant factors carry one.
.def montgomery(x) = mod(x * R, Q)

.def both_halves(x) = x * 0x10001
.def low_bits(count) = (1 << count) - 1

# Wide loads and stores name their register through a GPR. x20..x23 always name w28..w31.
.def index_of(wide) = wide - 8

.macro load vector, address
  .if regno(\vector) >= 28
    bn.lid  x[index_of(regno(\vector))], \address
  .else
    li      tmp0, regno(\vector)
    bn.lid  tmp0, \address
  .endif
.endm

.macro store vector, address
  .if regno(\vector) >= 28
    bn.sid  x[index_of(regno(\vector))], \address
  .else
    li      tmp0, regno(\vector)
    bn.sid  tmp0, \address
  .endif
.endm

# Names a register and loads `value` into each of its lanes. Changes tmp0.
.macro splat name, vector, value
  .reg \name, \vector
  .pushsection .rodata.splat\@
  .balign LINE
.Lsplat\@:
  .fill   8, 4, (\value) & 0xffffffff
  .popsection
  load    \vector, .Lsplat\@(x0)
.endm

# The two vectors of a line of halves. `mask` selects the low half, or part of it.
.macro split_halves even, odd, halves, mask
  bn.shv.8s \odd, \halves >> 16
  bn.and  \even, \halves, \mask
  bn.and  \odd, \odd, \mask
.endm

# result = 0 if `vector` is zero, and not 0 otherwise, without a branch.
.macro any_set result, vector
  bn.addi \vector, \vector, 0
  csrr    \result, fg0
  andi    \result, \result, FLAG_Z
  xori    \result, \result, FLAG_Z
.endm

.include "lanes.s"

.section .rodata.modulus
.balign LINE
modulus:
  .word   Q, MONTGOMERY_MU, 0, 0, 0, 0, 0, 0

.text
.func init_kernels
  .for wide, 28, 32
    li      x[index_of(wide)], wide
  .endfor
  load    w31, modulus(x0)
  bn.wsrw mod, w31
  ret
.endfunc

# Zeroes arg1 lines at arg0. Changes only those and w31.
.func clear_lines
  bn.xor  w31, w31, w31
  loop    arg1
    store   w31, 0(arg0++)
  .endloop
  ret
.endfunc

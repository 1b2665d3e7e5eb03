# The NTT and its inverse for any ring Z_Q[X] / (X^N + 1) with N from 256 to 1024, in LAYERS
# layers. PSI has order 2^(LAYERS + 1).
#
# A "pass" fills all 32 wide registers with 256 coefficients and runs some layers on them, one
# butterfly a cycle. A longer polynomial has several blocks of 256: its outer layers work on an
# equal slice of every block, and its inner layers on one block.
#
# The address unit visits a layer's groups in bit-reversed order, in which their twiddle factors
# are psi, psi omega, psi omega^2, ... So a pass needs only each layer's psi and omega.
.once
.include "machines/otbn-pq/units.s"

.ifndef N
  .equ N, 256
  .equ LAYERS, 8
.endif

# A caller that scales anyway may take on the inverse's factor 1 / 2^LAYERS.
switch INTT_DIVIDES, 1

.equ POLY_BYTES, 4 * N
.equ BLOCK_BYTES, 32 * LINE
.equ BLOCKS, N / 256
.equ OUTER_LAYERS, bitlen(BLOCKS) - 1
.equ INNER_LAYERS, LAYERS - OUTER_LAYERS
.equ TWIDDLE_BYTES, 2 * LINE * (BLOCKS + (BLOCKS > 1 ? 1 : 0))

.equ FORWARD, 1
.equ INVERSE, -1
.equ INTT_FACTOR, INTT_DIVIDES ? invmod(1 << LAYERS, Q) : 1

# A power of the first twiddle factor of a layer, counted from the outermost.
.def root_to(layer, exponent) = powmod(PSI, exponent << (LAYERS - 1 - layer), Q)

# The lines of psi and of omega for `count` layers from `first`, in the order of their use.
.macro twiddle_table direction, first, count, block=0
  .irp exponent, 2 * bitrev(\block, \first) + 1, 2 << \first
    .for step, 0, \count
      .set layer, \first + (\direction == FORWARD ? step : \count - 1 - step)
      .set divides, \direction == INVERSE && layer == 0
      .word   montgomery(root_to(layer, \direction * (\exponent)) * (divides ? INTT_FACTOR : 1))
    .endfor
    .balign LINE
  .endr
.endm

.macro inner_twiddle_tables direction
  .for block, 0, BLOCKS
    twiddle_table \direction, OUTER_LAYERS, INNER_LAYERS, block
  .endfor
.endm

.reg twiddles, tmp1
.reg coefficients, tmp2

.macro load_twiddles
  .irp table, psi, omega
    load    w31, 0(twiddles++)
    pq.pqsrw \table, w31
    set_special \table\()_idx, 0
  .endr
.endm

# Moves the registers, as `slices` runs of lines that are a block apart.
.macro transfer_bank op, slices
  li      tmp0, 0
  .for register, 0, 32
    .set slice_lines, 32 / \slices
    \op     tmp0++, register / slice_lines * BLOCK_BYTES + register % slice_lines * LINE(coefficients)
  .endfor
.endm

# One layer. j stays a group ahead, so a group's last butterfly sets up the next group.
.macro butterfly_layer op, distance
  set_special j, 0
  update  SET_IDX | INC_J | LOAD_PSI | NEXT_PSI
  loopi   128 / (\distance)
    .if (\distance) <= 16
      .rept (\distance) - 1
        butterfly \op, INC_IDX
      .endr
    .else
      loopi   (\distance) - 1
        butterfly \op, INC_IDX
      .endloop
    .endif
    butterfly \op, SET_IDX | INC_J | TWIDDLE
  .endloop
.endm

.macro pass direction, count, slices, is_outermost
  transfer_bank bn.lid, \slices
  set_special m, \direction == FORWARD ? 128 : 256 >> \count
  .for step, 0, \count
    .if step > 0
      update  STEP_M | NEXT_OMEGA
    .endif
    .if \direction == FORWARD
      butterfly_layer pq.ctbf.ind, 128 >> step
    .else
      butterfly_layer pq.gsbf.ind, 256 >> (\count - step)
    .endif
  .endfor
  # The last twiddle factor has divided the upper half. This divides the lower one.
  .if \direction == INVERSE && \is_outermost && INTT_DIVIDES
    set_special idx0, 0
    loopi   128
      pq.scale.ind 0, 0, 0, 0, 1
    .endloop
  .endif
  transfer_bank bn.sid, \slices
.endm

.macro inner_passes direction
  mv      coefficients, arg0
  .if BLOCKS == 1
    load_twiddles
    pass    \direction, INNER_LAYERS, 1, 1
  .else
    loopi   BLOCKS
      load_twiddles
      pass    \direction, INNER_LAYERS, 1, 0
      addi    coefficients, coefficients, BLOCK_BYTES
    .endloop
  .endif
.endm

.macro outer_passes direction
  .if BLOCKS > 1
    mv      coefficients, arg0
    load_twiddles
    loopi   BLOCKS
      pass    \direction, OUTER_LAYERS, BLOCKS, 1
      set_special psi_idx, 0
      set_special omega_idx, 0
      addi    coefficients, coefficients, BLOCK_BYTES / BLOCKS
    .endloop
  .endif
.endm

.section .rodata.ntt
.balign LINE
ntt_twiddles:
  twiddle_table FORWARD, 0, OUTER_LAYERS
  inner_twiddle_tables FORWARD

.section .rodata.intt
.balign LINE
intt_twiddles:
  inner_twiddle_tables INVERSE
  twiddle_table INVERSE, 0, OUTER_LAYERS

# Transforms the polynomial at arg0 in place.
# Changes tmp0..tmp2, w0..w31.
.text
.func ntt, arithmetic
  la      twiddles, ntt_twiddles
  set_special mode, 0
  outer_passes FORWARD
  inner_passes FORWARD
  ret
.endfunc
ntt_end:

# Transforms the polynomial at arg0 back in place. It divides by 2^LAYERS only if INTT_DIVIDES is set.
# Changes tmp0..tmp2, w0..w31.
.func intt, arithmetic
  la      twiddles, intt_twiddles
  set_special mode, 1
  .if INTT_DIVIDES
    set_special const, montgomery(INTT_FACTOR)
  .endif
  inner_passes INVERSE
  outer_passes INVERSE
  ret
.endfunc
intt_end:

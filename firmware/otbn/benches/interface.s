# What a kernel bench shows the host (see crates/targets/src/otbn/bench.rs).
#
# Where DMEM cannot hold all three kernels' tables and operands, a bench is built several times, with
# MEASURED set again to some of them.
.once
.include "lib/conventions.s"

.equ KERNEL_ntt, 1
.equ KERNEL_intt, 2
.equ KERNEL_pointwise, 4
.equ MEASURED, KERNEL_ntt + KERNEL_intt + KERNEL_pointwise

# The operands, and the routine that runs the statement `setup`.
.macro define_bench poly_bytes, setup:vararg
  .bss
  .globl poly_a, poly_b
  .buffer poly_a, \poly_bytes
  .buffer poly_b, MEASURED & KERNEL_pointwise ? \poly_bytes : 0

  # Runs before the kernel, uncounted, and points arg0 and arg1 at the operands.
  # Changes tmp0, arg0..arg2, x20..x23, w31.
  .section .text.start
  .func bench_setup
    \setup
    la      arg0, poly_a
    la      arg1, poly_b
    ret
  .endfunc
.endm

# A kernel's code runs from its label to `kernel_end`. It multiplies its result by `factor`.
.macro describe kernel, factor, bound, data_bytes, signed=0
  .if MEASURED & KERNEL_\kernel
    .equ bench_\kernel, \kernel
    .equ \kernel\()_factor, \factor
    .equ \kernel\()_bound, \bound
    .equ \kernel\()_signed, \signed
    .equ \kernel\()_code_bytes, \kernel\()_end - \kernel
    .equ \kernel\()_data_bytes, \data_bytes
    .globl bench_\kernel, \kernel\()_factor, \kernel\()_bound, \kernel\()_signed
    .globl \kernel\()_code_bytes, \kernel\()_data_bytes
  .endif
.endm

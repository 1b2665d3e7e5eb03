# The forward and inverse transforms (FIPS 204, algorithms 41 and 42) on the scalar OTBN, over one
# of plantard.s, montgomery.s and barrett.s.
#
# Layers are merged into two passes. The outer one does the three widest on eight lines, one from each
# block of 32 coefficients; the inner one does the other five on a block. Only products are reduced.
#
# A butterfly needs its operands in the same limb of two registers. So the assembler tracks which bit
# of a coefficient's number lies at each of five "places": the two bits of the limb's number and the
# three low bits of the register's. A layer whose bit is within the limb first exchanges it with the
# register's lowest.
.once
.include "mldsa/kernels/scalar/reduction.s"

.equ NTT_INPUT_BOUND, 2 * Q
.equ NTT_BIAS, LEAST_MULTIPLICAND + 8 * PRODUCT_BOUND
.equ NTT_BOUND, NTT_INPUT_BOUND + NTT_BIAS + 8 * PRODUCT_BOUND
.assert NTT_BOUND <= 1 << 32

# Sums double in each layer of the inverse, and one bias covers even the last subtraction.
.equ INTT_INPUT_BOUND, STANDARD_ORDER ? Q : BARRETT_BOUND
.equ INTT_BIAS, LEAST_MULTIPLICAND + max(128 * INTT_INPUT_BOUND, 64 * PRODUCT_BOUND)
.equ INTT_BOUND, PRODUCT_BOUND
.assert 3 * INTT_BIAS <= MULTIPLICAND_BOUND && INTT_BIAS / 4 <= 1 << 32

.equ BLOCK_BYTES, 4 * LINE
.equ BLOCK_TWIDDLE_BYTES, 8 * LINE

# From pair order the exchanges are not undone. Of a group of 16 in the NTT domain, this coefficient is
# then in limb i of one of its four registers.
.def ntt_domain_coefficient(register, i) = register / 2 + 2 * (register % 2) + 4 * bitrev(i, 2)

# Entry 2^l + i of a block is the twiddle factor of the i-th run of butterflies in its layer l. Entry 0
# of block 2^l + i is the same for the outer pass. The inverse reads each layer backwards.
.def layer_of(entry) = bitlen(entry) - 1
.def run_of(entry) = entry - (1 << layer_of(entry))
.def run_twiddle(bit, first, run) = zeta(bit, first + (run << (bit + 1)))
.def nth_twiddle(entry, top_bit, first) = run_twiddle(top_bit - layer_of(entry), first, run_of(entry))
.section .rodata.twiddles
.balign LINE
twiddle_table:
.for block, 0, 8
  .dword  block ? twiddle(nth_twiddle(block, 7, 0)) : 0
  .for entry, 1, 32
    .dword  twiddle(nth_twiddle(entry, 4, 32 * block))
  .endfor
.endfor
.equ TWIDDLE_TABLE_BYTES, . - twiddle_table

.reg bias, w20
.reg second_limb, w21                   # a mask
.reg twiddled, w30
.reg table, tmp1
.reg lines_at, tmp2

# Which bit of a coefficient's number lies at each place.
.macro set_places limb_high, limb_low, register0, register1, register2
  .set at_limb_high, \limb_high
  .set at_limb_low, \limb_low
  .set at_register0, \register0
  .set at_register1, \register1
  .set at_register2, \register2
.endm

.def place_value(number, place, bit) = ((number >> place) & 1) << bit
.def limb_part(i) = place_value(i, 1, at_limb_high) + place_value(i, 0, at_limb_low)
.def pair_part(register) = place_value(register, 2, at_register2) + place_value(register, 1, at_register1)

# The coefficient in limb i of a register, counted within its block.
.def coefficient_in(register, i) = pair_part(register) + place_value(register, 0, at_register0) + limb_part(i)

# Makes `bit` a bit of the register's number, and sets `span` to the distance between partners.
.macro move_to_registers bit
  .if \bit == at_limb_high
    .for even, 0, 8, 2
      exchange w[even], w[even + 1], low_limbs, 128
    .endfor
    set_places at_register0, at_limb_low, \bit, at_register1, at_register2
  .elseif \bit == at_limb_low
    .for even, 0, 8, 2
      exchange w[even], w[even + 1], even_limbs, 64
    .endfor
    set_places at_limb_high, at_register0, \bit, at_register1, at_register2
  .endif
  .set span, \bit == at_register0 ? 1 : \bit == at_register1 ? 2 : 4
.endm

# Loads `count` lines into w0 and up. `stride` is their distance in bytes.
.macro load_lines count, stride, biased=0, reordered=0
  .for line, 0, \count
    load    w30, line * \stride(lines_at)
    .if \biased
      bn.add  w30, w30, bias
    .endif
    .if \reordered
      exchange w30, w30, second_limb, 64
    .endif
    split_words w[2 * line], w[2 * line + 1], w30
  .endfor
.endm

.macro store_lines count, stride, reordered=0
  .for line, 0, \count
    bn.or   w30, w[2 * line], w[2 * line + 1] << 32
    .if \reordered
      exchange w30, w30, second_limb, 64
    .endif
    store   w30, line * \stride(lines_at)
  .endfor
.endm

# Eight twiddle factors at a time lie in w28 and w29.
.def entry_limb(entry) = limb(28, entry % 8)
.def entry_for(n, bit, top_bit) = (1 << (top_bit - bit)) + ((inverse ? low_bits(top_bit + 1) - n : n) >> (bit + 1))
.def inner_entry(i) = entry_for(coefficient_in(lower, i), layer_bit, 4)
.def by_inner_twiddle(i) = entry_limb(inner_entry(i))
.def by_outer_twiddle(i) = entry_limb(entry_for(16 * lower, layer_bit, 7))

.macro forward_butterfly a, b, factor
  multiply_by_twiddles twiddled, \b, \factor
  bn.sub  \b, \a, twiddled
  bn.add  \a, \a, twiddled
.endm

.macro inverse_butterfly a, b, factor
  bn.add  twiddled, \b, bias
  bn.sub  twiddled, twiddled, \a
  bn.add  \a, \a, \b
  multiply_by_twiddles \b, twiddled, \factor
.endm

.macro inner_layer butterfly, bit
  .set layer_bit, \bit
  move_to_registers layer_bit
  .for lower, 0, 8
    .if (lower & span) == 0
      .for i, 0, 4
        .set line, inner_entry(i) / 4
        .if line != (line % 2 ? line_in_w29 : line_in_w28)
          load    w[28 + line % 2], line * LINE(table)
          prepare_twiddles w[28 + line % 2]
          .set line_in_w28, line % 2 ? line_in_w28 : line
          .set line_in_w29, line % 2 ? line : line_in_w29
        .endif
      .endfor
      \butterfly w[lower], w[lower + span], by_inner_twiddle
    .endif
  .endfor
.endm

.macro forget_twiddles
  .set line_in_w28, -1
  .set line_in_w29, -1
.endm

.macro outer_layer butterfly, bit
  .set layer_bit, \bit
  .set span, 1 << (layer_bit - 4)
  .for lower, 0, 16
    .if (lower & span) == 0
      \butterfly w[lower], w[lower + span], by_outer_twiddle
    .endif
  .endfor
.endm

.macro load_outer_twiddles
  la      table, twiddle_table
  .irp register, w28, w29
    loopi   4
      load    w31, 0(table)
      bn.rshi \register, w31, \register >> 64
      addi    table, table, BLOCK_TWIDDLE_BYTES
    .endloop
  .endr
  .if inverse
    # The last layer of the inverse multiplies by entries 0 and 1, which include the factor 1/256.
    set_limb w30, twiddle(invmod(256, Q))
    bn.rshi w30, w30, w30 >> 64
    set_limb w31, twiddle(mod(zeta(7, 0) * invmod(256, Q), Q))
    bn.rshi w30, w31, w30 >> 64
    exchange w30, w28, low_limbs, 128
  .endif
  prepare_twiddles w28
  prepare_twiddles w29
.endm

.macro load_transform_constants bias_value
  load_limb_constants
  load_multiplier_constants
  .if STANDARD_ORDER
    bn.and  second_limb, low_limbs, even_limbs >> 64
  .endif
  set_all_limbs bias, \bias_value
.endm

# Transforms the polynomial at arg0 in place, from below NTT_INPUT_BOUND to below NTT_BOUND.
# Changes tmp0..tmp2, w0..w21, w24..w31.
.text
.func ntt, arithmetic
  .set inverse, 0
  load_transform_constants NTT_BIAS + (NTT_BIAS << 32)
  load_outer_twiddles
  mv      lines_at, arg0
  loopi   4
    load_lines 8, BLOCK_BYTES, biased=1
    .for bit, 7, 4, -1
      outer_layer forward_butterfly, bit
    .endfor
    store_lines 8, BLOCK_BYTES
    addi    lines_at, lines_at, LINE
  .endloop

  la      table, twiddle_table
  mv      lines_at, arg0
  loopi   8
    forget_twiddles
    load_lines 4, LINE
    .if STANDARD_ORDER
      set_places 2, 1, 0, 3, 4
    .else
      set_places 3, 2, 1, 0, 4
    .endif
    .for bit, 4, -1, -1
      inner_layer forward_butterfly, bit
    .endfor
    store_lines 4, LINE, reordered=STANDARD_ORDER
    addi    lines_at, lines_at, BLOCK_BYTES
    addi    table, table, BLOCK_TWIDDLE_BYTES
  .endloop
  ret
ntt_end:
.endfunc

# Transforms the polynomial at arg0 back in place, from below INTT_INPUT_BOUND to below INTT_BOUND.
# Changes tmp0..tmp2, w0..w21, w24..w31.
.func intt, arithmetic
  .set inverse, 1
  load_transform_constants INTT_BIAS
  la      table, twiddle_table + 7 * BLOCK_TWIDDLE_BYTES
  mv      lines_at, arg0
  loopi   8
    forget_twiddles
    load_lines 4, LINE, reordered=STANDARD_ORDER
    .if STANDARD_ORDER
      set_places 1, 2, 0, 3, 4
    .else
      set_places 2, 3, 1, 0, 4
    .endif
    .for bit, 0, 5
      inner_layer inverse_butterfly, bit
    .endfor
    move_to_registers at_limb_high
    store_lines 4, LINE
    addi    lines_at, lines_at, BLOCK_BYTES
    addi    table, table, -BLOCK_TWIDDLE_BYTES
  .endloop

  load_outer_twiddles
  .def by_scale(i) = entry_limb(0)
  .def by_scaled_twiddle(i) = entry_limb(1)
  mv      lines_at, arg0
  loopi   4
    load_lines 8, BLOCK_BYTES
    outer_layer inverse_butterfly, 5
    outer_layer inverse_butterfly, 6
    .for lower, 0, 8
      bn.add  w[lower + 8], w[lower + 8], bias
      bn.add  twiddled, w[lower + 8], w[lower]
      bn.sub  w[lower + 8], w[lower + 8], w[lower]
      multiply_by_twiddles w[lower], twiddled, by_scale
      multiply_by_twiddles w[lower + 8], w[lower + 8], by_scaled_twiddle
    .endfor
    store_lines 8, BLOCK_BYTES
    addi    lines_at, lines_at, LINE
  .endloop
  ret
intt_end:
.endfunc

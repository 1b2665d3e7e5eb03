# Between packed bit strings and groups. With no vector unit, fields move by mask and shift, in
# three steps that each split or join all runs of fields at once.
.once
.include "machines/otbn-pq/units.s"

# w16..w18 hold a mask for each step: the low `bits` in each slot of 2, 4 and 8 words.
.def step_mask(fields) = 15 + bitlen(fields)

.macro load_step_masks bits
  .irp fields, 1, 2, 4
    fill_fields mask, w[step_mask(\fields)], (1 << (\fields * (\bits))) - 1, 64 * \fields
  .endr
.endm

# to = other op (from >> bits), with junk in the top `bits`. A shift by whole bytes is free.
.macro with_shifted op, to, other, from, bits, temporary
  .if (\bits) % 8
    bn.rshi \temporary, \from, \from >> \bits
    \op     \to, \other, \temporary
  .else
    \op     \to, \other, \from >> \bits
  .endif
.endm

# Moves eight fields from the low end of `x`, which may have junk above them, into its words.
# Needs the masks for `bits`.
#
#   before     |                               76543210|
#   4 fields   |               7654|               3210|
#   2 fields   |       76|       54|       32|       10|
#   1 field    |   7|   6|   5|   4|   3|   2|   1|   0|
.macro spread x, bits, upper
  .irp fields, 4, 2, 1
    with_shifted bn.and, \upper, w[step_mask(\fields)], \x, \fields * (\bits), \upper
    bn.and  \x, \x, w[step_mask(\fields)]
    bn.or   \x, \x, \upper << 32 * \fields
  .endr
.endm

# The inverse, for words that hold nothing but their field. Needs the masks for 2 `bits`.
.macro gather x, bits, temporary
  .irp fields, 1, 2, 4
    with_shifted bn.or, \x, \x, \x, \fields * (32 - (\bits)), \temporary
    .if \fields < 4
      bn.and  \x, \x, w[step_mask(\fields)]
    .endif
  .endr
.endm

# The code up to end_unpacked_group sees each group of the packed polynomial at `pointer` in w31.
# Takes tmp0, tmp1, w0..w18 and w28..w30.
.macro for_each_unpacked_group pointer, bits
  load_step_masks \bits
  loopi   2
    .set lines_loaded, 0
    .for group, 0, 16
      .set start, 8 * (\bits) * group
      .if start + 8 * (\bits) > 256 * lines_loaded
        load    w[28 + lines_loaded % 2], 0(\pointer++)
        .set lines_loaded, lines_loaded + 1
      .endif
      bn.rshi w[group], w[28 + (lines_loaded - 1) % 2], w[28 + start / 256 % 2] >> start % 256
    .endfor
    li      tmp1, 0
    loopi   16
      bn.movr x[index_of(31)], tmp1++
      spread  w31, \bits, w30
.endm

.macro end_unpacked_group
    .endloop
    nop
  .endloop
.endm

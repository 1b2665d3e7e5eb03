# Polynomials with fields of at most 16 bits, between their encoding and 16 lines of halves.
#
# The routines read at `from` and write at `to`, and advance both.
.once
.include "lib/streams.s"

.equ HALVES_BYTES, 16 * LINE

.reg from, x6
.reg to, x7

.macro store_halves
  store   w31, 0(to++)
.endm

# Defines a routine for fields of `bits`. The macro `consume` gets each line of halves in w31.
#
#   packed    |                               fedcba9876543210|
#   spread    |   fe|   dc|   ba|   98|   76|   54|   32|   10|
#   halves    | f  e| d  c| b  a| 9  8| 7  6| 5  4| 3  2| 1  0|
.macro define_unpacker name, bits, consume=store_halves
  # Unpacks the polynomial at `from`, and hands it to `consume` a line at a time.
  # Changes tmp0..tmp1, x6..x7, w0..w19, w24..w26, w28..w31.
  .text
  .func \name, packing
    .reg odd_fields, w24
    .reg high_field, w26
    splat   low_field, w25, low_bits(\bits)
    slide_left high_field, low_field, 16
    prepare_to_interleave
    loopi   16 / period(\bits)
      begin_streams
      .rept period(\bits)
        take    w31, 16 * \bits, from
        call    .group
        \consume
      .endr
    .endloop
    ret
.group:
    spread  w31, 2 * \bits, odd_fields
    slide_left odd_fields, w31, 16 - \bits
    bn.and  w31, w31, low_field
    bn.and  odd_fields, odd_fields, high_field
    bn.or   w31, w31, odd_fields
    ret
  .endfunc
.endm

# Packs a polynomial at `to`. The routine `next_group` leaves a pair of fields in each lane of w31,
# and ends with `return_pairs`.
.macro pack_groups next_group, bits
  prepare_to_gather 2 * (\bits)
  loopi   16 / period(\bits)
    begin_streams
    .rept period(\bits)
      call    \next_group
      put     w31, 16 * \bits, to
    .endr
  .endloop
.endm

.macro return_pairs bits
  gather  w31, 2 * (\bits), w24
  ret
.endm

# Defines the inverse of an unpacker. The field is the `bits` bits of each half above the lowest `skip`.
.macro define_packer name, bits, skip=0
  # Packs the halves at `from`, and writes them at `to`.
  # Changes tmp0, x6..x7, w16..w19, w24..w26, w29..w31.
  .text
  .func \name, packing
    .reg odd_fields, w24
    .reg high_field, w26
    splat   low_field, w25, low_bits(\bits)
    slide_left high_field, low_field, \bits
    pack_groups .group, \bits
    ret
.group:
    load    w31, 0(from++)
    slide_right odd_fields, w31, 16 + \skip - \bits
    .if \skip
      slide_right w31, w31, \skip
    .endif
    bn.and  w31, w31, low_field
    bn.and  odd_fields, odd_fields, high_field
    bn.or   w31, w31, odd_fields
    return_pairs \bits
  .endfunc
.endm

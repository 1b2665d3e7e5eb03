# Polynomials with fields of at most 16 bits, between their encoding and 16 lines of halves.
#
# The routines read at `from` and write at `to`, and advance both. They change tmp0, w16..w19,
# w24..w26 and w28..w31, and no argument register.
.once
.include "streams.s"

.reg from, x6
.reg to, x7

.macro store_halves
  store   w31, 0(to++)
.endm

# The macro `consume` gets each line of halves in w31.
.macro define_unpacker name, bits, consume=store_halves
  .text
  .func \name, packing
    splat   low_field, w25, low_bits(\bits)
    slide_left w26, low_field, 16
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
    spread  w31, 2 * \bits, w24
    slide_left w24, w31, 16 - \bits
    bn.and  w31, w31, low_field
    bn.and  w24, w24, w26
    bn.or   w31, w31, w24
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

# The field is the `bits` bits of each half above the lowest `skip`.
.macro define_packer name, bits, skip=0
  .text
  .func \name, packing
    splat   low_field, w25, low_bits(\bits)
    slide_left w26, low_field, \bits
    pack_groups .group, \bits
    ret
.group:
    load    w31, 0(from++)
    slide_right w24, w31, 16 + \skip - \bits
    .if \skip
      slide_right w31, w31, \skip
    .endif
    bn.and  w31, w31, low_field
    bn.and  w24, w24, w26
    bn.or   w31, w31, w24
    return_pairs \bits
  .endfunc
.endm

# Polynomials with fields of at most 16 bits, between their encoding and 16 lines of halves.
#
# The routines read at `from` and write at `to`, and advance both. They change tmp0, w0..w2 and
# w28..w31, and no argument register.
.once
.include "streams.s"

.reg from, x6
.reg to, x7

.macro define_unpacker name, bits
  .text
  .func \name, packing
    splat   low_field, w1, low_bits(\bits)
    bn.shv.8s w2, low_field << 16
    loopi   16 / period(\bits)
      begin_streams
      .rept period(\bits)
        take    w31, 16 * \bits, from
        call    .group
        store   w31, 0(to++)
      .endr
    .endloop
    ret
.group:
    spread  w31, 2 * \bits, w0
    bn.shv.8s w0, w31 << 16 - \bits
    bn.and  w31, w31, low_field
    bn.and  w0, w0, w2
    bn.or   w31, w31, w0
    ret
  .endfunc
.endm

# The field is the `bits` bits of each half above the lowest `skip`.
.macro define_packer name, bits, skip=0
  .text
  .func \name, packing
    splat   low_field, w1, low_bits(\bits)
    bn.shv.8s w2, low_field << \bits
    loopi   16 / period(\bits)
      begin_streams
      .rept period(\bits)
        call    .group
        put     w31, 16 * \bits, to
      .endr
    .endloop
    ret
.group:
    load    w31, 0(from++)
    bn.shv.8s w0, w31 >> 16 + \skip - \bits
    .if \skip
      bn.shv.8s w31, w31 >> \skip
    .endif
    bn.and  w31, w31, low_field
    bn.and  w0, w0, w2
    bn.or   w31, w31, w0
    gather  w31, 2 * \bits, w0
    ret
  .endfunc
.endm

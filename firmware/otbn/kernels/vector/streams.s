# Macros between packed bit strings and lanes. Every bit position is known when assembling, so a
# field costs one funnel shift, and the lanes are filled by three rounds of shift and interleave.
#
# A "group" is 16 coefficients. The strings pass through w28..w30. A routine must
# prepare_to_interleave or prepare_to_gather first, and leave w16..w19 to that.
.once
.include "common.s"

.reg stream_out, w30

# A packed polynomial starts on a line again after this many groups.
.def period(bits) = 16 / (bits & -bits)

.macro begin_streams
  .set bits_taken, 0
  .set lines_loaded, 0
  .set bits_put, 0
.endm

# Puts the next bits of the string at `pointer` into the low end of `to`, with junk above.
.macro take to, bits, pointer
  .if bits_taken + (\bits) > 256 * lines_loaded
    load    w[28 + lines_loaded % 2], 0(\pointer++)
    .set lines_loaded, lines_loaded + 1
  .endif
  bn.rshi \to, w[28 + (lines_loaded - 1) % 2], w[28 + bits_taken / 256 % 2] >> bits_taken % 256
  .set bits_taken, bits_taken + (\bits)
.endm

# Appends the low bits of `from`, fewer than 256, to the string at `pointer`.
.macro put from, bits, pointer
  .set room, 256 - bits_put % 256
  bn.rshi stream_out, \from, stream_out >> min(room, \bits)
  .if (\bits) >= room
    store   stream_out, 0(\pointer++)
  .endif
  .if (\bits) > room
    bn.rshi stream_out, \from, \from >> \bits
  .endif
  .set bits_put, bits_put + (\bits)
.endm

.macro rotate_right to, from, bits
  bn.rshi \to, \from, \from >> mod(\bits, 256)
.endm

# Moves eight fields from the low end of `x` into its lanes, with junk above each.
.macro spread x, width, temporary
  rotate_right \temporary, \x, 4 * (\width)
  interleave_even 2q, \x, \x, \temporary
  rotate_right \temporary, \x, 2 * (\width)
  interleave_even 4d, \x, \x, \temporary
  rotate_right \temporary, \x, \width
  interleave_even 8s, \x, \x, \temporary
.endm

# Makes the fields of neighbouring lanes meet at the border between them.
.macro join_lanes x, size, lane_bits, width, offset, temporary
  rotate_right \temporary, \x, \lane_bits + (\offset)
  rotate_right \x, \x, (\width) + (\offset) - \lane_bits
  interleave_even \size, \x, \x, \temporary
.endm

.section .rodata.lanes_0_and_4
.balign LINE
lanes_0_and_4:
  .word   -1, 0, 0, 0, -1, 0, 0, 0

.macro prepare_to_gather width
  prepare_to_interleave
  .if (\width) == 8
    load    w29, lanes_0_and_4(x0)
  .endif
.endm

# The inverse of `spread`, for fields with nothing above them.
.macro gather x, width, temporary
  .if (\width) == 8
    # Whole bytes move with the shift that comes free with each logic instruction.
    bn.or   \x, \x, \x >> 24
    bn.or   \x, \x, \x >> 48
    bn.and  \x, \x, w29
    bn.or   \x, \x, \x >> 96
  .else
    join_lanes \x, 8s, 32, \width, 0, \temporary
    join_lanes \x, 4d, 64, 2 * (\width), 32 - (\width), \temporary
    join_lanes \x, 2q, 128, 4 * (\width), 64 - 2 * (\width), \temporary
    rotate_right \x, \x, 128 - 4 * (\width)
  .endif
.endm

# Fields of more than 16 bits travel as four "quarters" of a group, in w0..w3.

.macro take_quarters bits, pointer
  .for quarter, 0, 4
    take    w[quarter], 4 * (\bits), \pointer
  .endfor
.endm

.macro put_quarters bits, pointer
  .for quarter, 0, 4
    put     w[quarter], 4 * (\bits), \pointer
  .endfor
.endm

# From the quarters to the group's two vectors, with junk above each field.
.macro spread_quarters even, odd, bits
  interleave_even 2q, w0, w0, w2
  interleave_even 2q, w1, w1, w3
  rotate_right w2, w0, 2 * (\bits)
  rotate_right w3, w1, 2 * (\bits)
  interleave_even 4d, w0, w0, w1
  interleave_even 4d, w2, w2, w3
  rotate_right w1, w0, \bits
  rotate_right w3, w2, \bits
  interleave_even 8s, \even, w0, w2
  interleave_even 8s, \odd, w1, w3
.endm

# The inverse of `spread_quarters`.
.macro gather_quarters even, odd, bits
  slide_left w0, \even, 32 - (\bits)
  interleave_even 8s, w2, w0, \odd
  interleave_odd 8s, w3, w0, \odd
  rotate_right w2, w2, (\bits) - 32
  rotate_right w3, w3, 32 - (\bits)
  interleave_even 4d, w0, w2, w3
  interleave_odd 4d, w1, w2, w3
  rotate_right w2, w0, 192 - 2 * (\bits)
  rotate_right w3, w1, 192 - 2 * (\bits)
  rotate_right w0, w0, 64 - 2 * (\bits)
  rotate_right w1, w1, 64 - 2 * (\bits)
.endm

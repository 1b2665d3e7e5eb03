# Arithmetic on the 64 nibbles of a line, for RejBoundedPoly (FIPS 204, algorithm 31).
#
# The samplers go from the hash straight to the private key's encoding. Which nibbles they reject
# is public, and is all that steers them.
.once
.include "lib/vectors.s"

.def each_nibble(x) = x * 0x11111111

.reg ones, w8
.reg sevens, w9

.macro load_nibble_constants
  splat   ones, w8, each_nibble(1)
  splat   sevens, w9, each_nibble(7)
.endm

# Sets each nibble of `to` to 1 where that of `x` is at least `bound`, else to 0. `gap` holds what
# takes `bound` to the next multiple of 8.
.macro nibbles_at_least to, x, bound, gap
  bn.and  \to, \x, sevens
  bn.addv.8s \to, \to, \gap
  .if (\bound) > 8
    bn.and  \to, \to, \x
  .else
    bn.or   \to, \to, \x
  .endif
  slide_right \to, \to, 3
  bn.and  \to, \to, ones
.endm

# Moves the bits of `x` that `mask` selects down by `distance`. Changes w4.
.macro move_down x, mask, distance
  bn.and  w4, \x, \mask
  bn.xor  \x, \x, w4
  slide_right w4, w4, \distance
  bn.or   \x, \x, w4
.endm

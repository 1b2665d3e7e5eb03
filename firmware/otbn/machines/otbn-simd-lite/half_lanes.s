# The optimized design's lanes are the baseline's, but its multiplier omits the final subtraction.
.once
.equ MULTIPLIER_REDUCES, 0
.include "machines/otbn-simd/half_lanes.s"

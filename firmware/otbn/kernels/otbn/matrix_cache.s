# Signing needs the matrix once for each attempt. Whatever DMEM is left keeps its first entries.
#
# Of each window, w3..w6 are packed into three lines and the others are stored as they are.
.once
.include "candidates.s"

.equ CACHED_ENTRY_BYTES, (32 - 5) * LINE

variable cache_cursor                   # the next line to read or write
variable cache_source                   # filling_source in the first pass, then cached_source
.reg cache_line, x17

# If arg0 says that the cache is full, sets `nonce` to that of the first entry after it.
.macro open_cache nonce
  la      tmp0, matrix_cache
  sw      tmp0, cache_cursor(x0)
  la      tmp0, filling_source
  beqz    arg0, .chosen
  la      tmp0, cached_source
  li      \nonce, CACHED_ENTRIES % L + 256 * (CACHED_ENTRIES / L)
.chosen:
  sw      tmp0, cache_source(x0)
.endm

# Sets `source` and `cache_line` for the next entry.
.macro choose_source
  lw      cache_line, cache_cursor(x0)
  la      tmp0, matrix_cache + CACHED_ENTRIES * CACHED_ENTRY_BYTES
  la      source, hashed_source
  beq     cache_line, tmp0, .chosen
  lw      source, cache_source(x0)
  addi    tmp0, cache_line, CACHED_ENTRY_BYTES
  sw      tmp0, cache_cursor(x0)
.chosen:
.endm

# The three sources of windows (see matrix.s): the hash, the hash with a copy kept, and that copy.
.text
.func hashed_source, sampling
  j       sample_first
  j       sample_next
  j       sample_last
.endfunc

.func filling_source, sampling
  j       .first
  j       .next
  call    sample_last
  j       .from_w2
.first:
  call    sample_first
  j       .from_w1
.next:
  call    sample_next
  bn.sid  x0, 0(cache_line++)
.from_w1:
  store   w1, 0(cache_line++)
.from_w2:
  store   w2, 0(cache_line++)
  .for line, 0, 3
    bn.pack w31, w[4 + line], w[3 + line], 64 * (line + 1)
    store   w31, 0(cache_line++)
  .endfor
  ret
.endfunc

.func cached_source, sampling
  j       .from_w1
  j       .from_w0
  j       .from_w2
.from_w0:
  bn.lid  x0, 0(cache_line++)
.from_w1:
  load    w1, 0(cache_line++)
.from_w2:
  load    w2, 0(cache_line++)
  load    w30, 0(cache_line++)
  load    w31, 0(cache_line++)
  bn.unpk w3, w31, w30, 0
  bn.unpk w4, w31, w30, 192
  load    w30, 0(cache_line++)
  bn.unpk w5, w30, w31, 128
  bn.unpk w6, w30, w30, 64
  ret
.endfunc

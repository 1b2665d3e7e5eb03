/* A table lookup by a secret index: the leak that `rutile check lookup.s --secret key:4` finds. */

  lw      x2, key(x0)
  andi    x2, x2, 60
  lw      x3, table(x2)
  ecall

.data
key:   .word 0
table: .zero 64

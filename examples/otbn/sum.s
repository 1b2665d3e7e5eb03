/* Adds up a table. The manual runs, profiles and debugs this program. */

  la      x3, table
  li      x4, 2
  call    sum
  ecall

/* Sums the x4 words at x3, into x2 and `total`. */
.func sum, arithmetic
  li      x2, 0
  loop    x4
    lw      x5, 0(x3)
    add     x2, x2, x5
    addi    x3, x3, 4
  .endloop
  sw      x2, total(x0)
  ret
.endfunc

.data
table: .word 1, 2
total: .word 0

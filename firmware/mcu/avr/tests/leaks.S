; Routines that the runner must object to. Each takes a pointer to a secret byte.

#include "abi.inc"

.macro routine name, first, second, third, fourth
function \name
    movw    ZL, r24
    ld      r24, Z
    \first
    \second
    \third
    \fourth
    clr     r1
    ret
end_function \name
.endm

routine leak_by_branch,       "cpi r24, 77", "breq .+0"
routine leak_by_skip,         "sbrc r24, 7", "nop"
routine leak_by_comparison,   "cpse r24, r1", "nop"
routine leak_by_load,         "mov ZL, r24", "ld r0, Z"
routine leak_by_store,        "mov ZL, r24", "std Z+1, r0"
routine leak_by_flash,        "mov ZL, r24", "lpm"
routine leak_by_jump,         "mov ZL, r24", "icall"
routine leak_through_carry,   "lsl r24", "sbc r25, r25", "tst r25", "brne .+0"
routine leak_through_zero,    "tst r24", "clc", "cpc r1, r1", "brne .+0"
routine leak_through_product, "mul r24, ZL", "movw r22, r0", "sbrs r23, 0", "nop"
routine leak_through_stack,   "push r24", "pop r25", "adiw r24, 1", "brcs .+0"
routine leak_through_t,       "bst r24, 0", "bld r1, 0", "sbrs r1, 0", "nop"
routine leak_through_sreg,    "lsr r24", "in r0, 0x3f", "sbrs r0, 0", "nop"

routine leave_on_stack,       "rcall .+0", "push r24", "pop r0 $ pop r0", "pop r0"
routine forget_secret,        "eor r24, r24", "breq .+0"
routine overflow_stack,       "push r24", "rjmp .-4"
routine hang,                 "rjmp .-2"
routine write_beyond_ram,     "sts 0x4100, r24"

; avr-gcc's calling convention: arguments from r25 down, r2-r17 and Y kept, r1 zero at every call.

#ifndef __AVR_HAVE_MUL__
#error "The assembler needs -mmcu, as the compiler does, and the part must have a multiplier."
#endif

#define RAMPZ 0x3b
#define SPL   0x3d
#define SPH   0x3e
#define SREG  0x3f

; In the third byte of a rutile_mldsa_input.
RAM_INPUT_BIT = 7

XL = 26
YL = 28
ZL = 30

; Each function has a section of its own, so that the linker can drop it.
.macro function name
    .section .text.\name, "ax", @progbits
    .global \name
    .type \name, @function
\name:
.endm

.macro end_function name
    .size \name, . - \name
.endm

; A table may be anywhere in flash, and may cross a boundary of 64 KiB.
.macro table name
    .section .progmem.rutile_\name, "a", @progbits
    .type \name, @object
\name:
.endm

.macro end_table name
    .size \name, . - \name
    .balign 2
.endm

#ifdef __AVR_HAVE_ELPMX__
#define READ_FLASH elpm
#else
#define READ_FLASH lpm
#endif

; Points Z at a table, for READ_FLASH. If `indexed`, Z holds an offset into it. \spare is r16 or above.
.macro open_table name, spare, indexed=0
    .if \indexed
    subi    ZL, lo8(-(\name))
    sbci    ZH, hi8(-(\name))
    .else
    ldi     ZL, lo8(\name)
    ldi     ZH, hi8(\name)
    .endif
#ifdef __AVR_HAVE_ELPMX__
    .if \indexed
    ldi     \spare, 0
    sbci    \spare, hh8(-(\name))
    .else
    ldi     \spare, hh8(\name)
    .endif
    out     RAMPZ, \spare
#endif
.endm

; Follows the last READ_FLASH. Where RAMPZ also extends Z in RAM, it must be zero again. Uses r0.
.macro close_flash
#ifdef __AVR_HAVE_RAMPD__
    clr     r0
    out     RAMPZ, r0
#endif
.endm

; Saves Y and r\first to r17.
.macro enter first=2
    push    YL
    push    YH
    .Lreg = \first
    .rept 18 - \first
    push    .Lreg
    .Lreg = .Lreg + 1
    .endr
.endm

.macro leave first=2
    .Lreg = 17
    .rept 18 - \first
    pop     .Lreg
    .Lreg = .Lreg - 1
    .endr
    pop     YH
    pop     YL
    clr     r1
    ret
.endm

; Adds a constant to the register pair that starts at \low, which is r16 or above.
.macro advance low, bytes
    .if \bytes
    subi    \low, lo8(-(\bytes))
    sbci    1 + \low, hi8(-(\bytes))
    .endif
.endm

; Moves the stack pointer to Y, with no interrupt between its two halves. An XMEGA core holds interrupts
; back after a write of SPL, and the others for one instruction after a write of SREG.
.macro set_stack_to_y
#ifdef __AVR_XMEGA__
    out     SPL, YL
    out     SPH, YH
#else
    in      r0, SREG
    cli
    out     SPH, YH
    out     SREG, r0
    out     SPL, YL
#endif
.endm

; Closes a loop whose body is beyond the reach of brne.
.macro repeat_far counter, start
    dec     \counter
    breq    .Ldone\@
    rjmp    \start
.Ldone\@:
.endm

.macro load_word pointer, b0, b1, b2, b3
    ld      \b0, \pointer
    ldd     \b1, \pointer + 1
    ldd     \b2, \pointer + 2
    ldd     \b3, \pointer + 3
.endm

.macro store_word pointer, b0, b1, b2, b3
    .irp byte, \b0, \b1, \b2, \b3
    st      \pointer+, \byte
    .endr
.endm

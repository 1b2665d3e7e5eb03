/* An image runs from the flash, where the ROM calls its first byte. Compile with -ffunction-sections. */
ENTRY(start)

SECTIONS {
  .text 0x20002000 : { *(.text.start) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) }
  .data : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) }
}

ASSERT(start == ADDR(.text), "`start` must come first")
ASSERT(SIZEOF(.data) == 0, "the flash cannot be written: keep variables on the stack")

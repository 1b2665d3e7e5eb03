/* A program in the SoC's ROM. This goes through the C preprocessor. */
#include "soc.h"

ENTRY(reset)

MEMORY {
  rom (rx) : ORIGIN = SOC_ROM, LENGTH = SOC_ROM_DATA - SOC_ROM
  ram (rw) : ORIGIN = SOC_STACK_TOP, LENGTH = SOC_RAM_END - SOC_STACK_TOP
}

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) } > rom
  .bss (NOLOAD) : { *(.bss .bss.* .sbss .sbss.*) } > ram
  .data : { *(.data .data.* .sdata .sdata.*) } > ram
}

ASSERT(SIZEOF(.data) == 0, "start.S initialises no variables")

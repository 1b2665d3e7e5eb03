/* An STM32F207ZG, as on the NUCLEO-F207ZG. The last sector of its flash is kept for a request. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 896K
    REQUEST (r) : ORIGIN = 0x080E0000, LENGTH = 128K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}

ENTRY(board_reset)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
    } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH

    .data : {
        board_data = .;
        *(.data .data.*)
        . = ALIGN(4);
    } > RAM AT > FLASH
    board_data_image = LOADADDR(.data);

    .bss : {
        board_bss = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        board_stack_limit = .;
    } > RAM
}

board_stack_top = ORIGIN(RAM) + LENGTH(RAM);
board_request_area = ORIGIN(REQUEST);

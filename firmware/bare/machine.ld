/* Everything lives in the RAM that starts at BASE. */
ENTRY(_start)
SECTIONS {
    . = BASE;
    .text : { KEEP(*(.boot.literal .boot)) *(.literal .text .literal.* .text.*) *(.rodata* .srodata*) }
    .data ALIGN(4096) : { *(.data* .sdata*) }
    .bss : { *(.sbss* .bss* COMMON) }
}

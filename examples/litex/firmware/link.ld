INCLUDE generated/regions.ld
ENTRY(start)

SECTIONS
{
    .text : { KEEP(*(.start)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) . = ALIGN(4); } > rom
    .data : ALIGN(4) { data_start = .; *(.data .data.* .sdata .sdata.*) . = ALIGN(4); data_end = .; } > sram AT > rom
    .bss (NOLOAD) : { *(.bss .bss.* .sbss .sbss.* COMMON) . = ALIGN(4); bss_end = .; } > sram
}

data_image = LOADADDR(.data);
stack_top = ORIGIN(sram) + LENGTH(sram);

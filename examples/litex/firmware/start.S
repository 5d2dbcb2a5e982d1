/* From reset to main: a stack, the variables' first values, and zeros. */
    .section .start, "ax"
    .global start
start:
    la sp, stack_top
    la t0, data_start
    la t1, data_image
    la t2, data_end
    la t3, bss_end
1:  bgeu t0, t2, 2f
    lw t4, 0(t1)
    sw t4, 0(t0)
    addi t0, t0, 4
    addi t1, t1, 4
    j 1b
2:  bgeu t0, t3, 3f
    sw zero, 0(t0)
    addi t0, t0, 4
    j 2b
3:  call board_start
    call main
    tail board_exit

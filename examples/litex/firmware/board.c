#include "board.h"

#include <generated/csr.h>
#include <generated/soc.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define CAUSE_EXTERNAL_INTERRUPT 0x8000000bu
#define MIE_EXTERNAL 0x800u
#define MSTATUS_INTERRUPTS 0x8u
/* VexRiscv's own control registers, with a bit for each of LiteX's interrupt lines. */
#define ENABLED_LINES "0xbc0"
#define PENDING_LINES "0xfc0"

static void (*handlers[CONFIG_CPU_INTERRUPTS])(void);

__attribute__((interrupt("machine"), aligned(4))) static void trap(void)
{
    uint32_t cause, pending;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause != CAUSE_EXTERNAL_INTERRUPT) {
        board_print("exception ");
        board_print_number(cause);
        board_print("\n");
        board_exit(1);
    }
    __asm__ volatile("csrr %0, " PENDING_LINES : "=r"(pending));
    for (unsigned line = 0; line < CONFIG_CPU_INTERRUPTS; line++)
        if (pending >> line & 1) handlers[line]();
}

void board_start(void)
{
    __asm__ volatile("csrw mtvec, %0" : : "r"(trap));
    __asm__ volatile("csrw mie, %0" : : "r"(MIE_EXTERNAL));
    __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_INTERRUPTS));
}

void board_exit(int status)
{
    for (;;) REGISTER(CSR_HOST_EXIT_ADDR) = (uint32_t)status;
}

void board_print(const char *text)
{
    while (*text) REGISTER(CSR_HOST_CHARACTER_ADDR) = (uint8_t)*text++;
}

void board_print_number(uint32_t number)
{
    if (number >= 10) board_print_number(number / 10);
    REGISTER(CSR_HOST_CHARACTER_ADDR) = '0' + number % 10;
}

uint32_t board_cycles(void)
{
    REGISTER(CSR_TIMER0_UPTIME_LATCH_ADDR) = 1;
    return REGISTER(CSR_TIMER0_UPTIME_CYCLES_ADDR + 4); /* the high word comes first */
}

void board_attach(unsigned line, void (*handler)(void))
{
    handlers[line] = handler;
    __asm__ volatile("csrs " ENABLED_LINES ", %0" : : "r"(1u << line) : "memory");
}

/* This VexRiscv has no sleep state, so it spins, but leaves the bus alone. */
void board_await(volatile bool *flag)
{
    while (!*flag) continue;
    *flag = false;
}

/* What the firmware needs of the SoC, apart from the core. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stdint.h>

/* start.S calls these before and after main. */
void board_start(void);
void board_exit(int status);

void board_print(const char *text);
void board_print_number(uint32_t number);

/* The processor's cycles since power-up, modulo 2^32. */
uint32_t board_cycles(void);

/* Calls the handler while that interrupt line is high. */
void board_attach(unsigned line, void (*handler)(void));

/* Returns once a handler has set the flag, and clears it. */
void board_await(volatile bool *flag);

#endif

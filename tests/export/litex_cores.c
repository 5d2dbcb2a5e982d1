/* Firmware for litex_cores.py: each core computes a pairing, and raises its own interrupt alone. */
#include <generated/mem.h>
#include <generated/soc.h>

#include "board.h"
#include "other_driver.h"
#include "toy_driver.h"

static uint32_t get(void *base, uint32_t offset) { return ((volatile uint32_t *)base)[offset / 4]; }
static void put(void *base, uint32_t offset, uint32_t value) { ((volatile uint32_t *)base)[offset / 4] = value; }

static volatile bool interrupted;

static bool wait(void *base)
{
    (void)base;
    board_await(&interrupted);
    return true;
}

static void print_bytes(const char *name, const void *data, size_t size)
{
    board_print(name);
    for (size_t at = 0; at < size; at++) {
        board_print(" ");
        board_print_number(((const uint8_t *)data)[at]);
    }
    board_print("\n");
}

#define CORE(name, NAME, driver, pair)                                          \
    static const driver##_device name = {get, put, wait, (void *)NAME##_BASE, 0}; \
    static void on_##name(void)                                                 \
    {                                                                           \
        driver##_acknowledge(&name);                                            \
        interrupted = true;                                                     \
    }                                                                           \
    static bool try_##name(void)                                                \
    {                                                                           \
        static const uint8_t request[sizeof(driver##_pair)] = {pair};           \
        driver##_reply reply;                                                   \
        board_attach(NAME##_INTERRUPT, on_##name);                              \
        if (driver##_init(&name)) return false;                                 \
        if (driver##_pairing(&name, (const void *)request, &reply)) return false; \
        print_bytes(#name, &reply, sizeof reply);                               \
        return true;                                                            \
    }

CORE(toy, TOY, toy, TOY_REQUEST)
CORE(twin, TWIN, toy, TOY_REQUEST)
CORE(other, OTHER, other, OTHER_REQUEST)

int main(void)
{
    return !(try_toy() && try_twin() && try_other());
}

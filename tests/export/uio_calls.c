/* The UIO functions against a stand-in: a plain file for the registers, and a socket for the kernel's
 * interrupt count. Usage: uio_calls FILE SCENARIO. */
#define _DEFAULT_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "toy_uio.h"

#define REGISTER(name) registers[TOY_REG_##name / 4]

static const char *path;
static volatile uint32_t *registers;
static toy_uio uio;
static int kernel;
static volatile sig_atomic_t ticks, interrupt_at;

static void make_registers(void)
{
    int file = open(path, O_RDWR | O_CREAT, 0600);
    assert(file >= 0 && ftruncate(file, 4096) == 0);
    registers = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    assert(registers != MAP_FAILED);
    REGISTER(ID) = TOY_ID_VALUE;
    REGISTER(VERSION) = TOY_VERSION_VALUE;
    REGISTER(CONFIG) = TOY_CONFIG_VALUE;
    REGISTER(WIDTH) = TOY_WIDTH_VALUE;
    REGISTER(STATUS) = TOY_STATUS_READY;
}

static void open_with_interrupt(int timeout_ms)
{
    int ends[2];
    assert(toy_uio_open(&uio, path, timeout_ms) == 0);
    assert(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends) == 0);
    assert(dup2(ends[0], uio.descriptor) >= 0);
    kernel = ends[1];
}

static void interrupt(void)
{
    const int32_t count = 1;
    assert(write(kernel, &count, sizeof count) == sizeof count);
}

static int unmaskings(void)
{
    int32_t words[2];
    int count = 0;
    for (ssize_t size; (size = read(kernel, words, sizeof words)) > 0; count++) assert(size == 4 && words[0] == 1);
    return count;
}

static void tick(int number)
{
    (void)number;
    if (++ticks == interrupt_at) interrupt();
}

static void signal_every_5_ms(void)
{
    const struct sigaction action = {.sa_handler = tick};
    const struct itimerval period = {{0, 5000}, {0, 5000}};
    assert(sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &period, NULL) == 0);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void refusals(void)
{
    assert(toy_uio_open(NULL, path, 0) == -1 && errno == EINVAL);
    assert(toy_uio_open(&uio, NULL, 0) == -1 && errno == EINVAL);
    assert(toy_uio_open(&uio, "", 0) == -1 && errno == ENOENT);
    REGISTER(CONFIG) ^= 1;
    assert(toy_uio_open(&uio, path, 0) == -1 && errno == ENODEV);
    assert(toy_init(&uio.device) == TOY_ERROR_ARGUMENT);
    toy_uio_close(&uio);
    assert(REGISTER(COMMAND) == 0);
    REGISTER(CONFIG) ^= 1;
    assert(toy_uio_open(&uio, path, 0) == 0);
}

static void ownership(void)
{
    toy_uio second;
    assert(toy_uio_open(&uio, path, 0) == 0 && REGISTER(COMMAND) == TOY_COMMAND_RESET);
    REGISTER(COMMAND) = 0;
    assert(toy_uio_open(&second, path, 0) == -1 && errno == EBUSY);
    toy_uio_close(&second);
    assert(REGISTER(COMMAND) == 0);
    toy_uio_close(&uio);
    assert(REGISTER(COMMAND) == TOY_COMMAND_RESET);
    assert(toy_uio_open(&second, path, 0) == 0);
    toy_uio_close(&uio);
    assert(toy_init(&second.device) == TOY_OK);
}

static void polling(void)
{
    const toy_pair pair = {.elements[TOY_PAIR_ELEMENTS - 1].bytes[TOY_ELEMENT_BYTES - 1] = 0x5a};
    toy_reply reply;
    open_with_interrupt(0);
    assert(toy_pairing(&uio.device, &pair, &reply) == TOY_ERROR_TIMEOUT);
    assert(REGISTER(OPERAND) == 0x5a && unmaskings() == 0);
}

/* Each sleep unmasks the interrupt and takes one count, so the third finds none. */
static void interrupts(void)
{
    const toy_pair pair = {0};
    toy_reply reply;
    open_with_interrupt(20);
    interrupt();
    interrupt();
    assert(toy_pairing(&uio.device, &pair, &reply) == TOY_ERROR_TIMEOUT && errno == ETIMEDOUT);
    assert(REGISTER(IRQ_ENABLE) == TOY_STATUS_VALID && unmaskings() == 3);
}

static void signals(void)
{
    open_with_interrupt(100);
    signal_every_5_ms();
    double start = seconds();
    assert(!uio.device.wait(uio.device.context) && errno == ETIMEDOUT);
    assert(seconds() - start > 0.098 && ticks > 0);
}

static void patience(void)
{
    open_with_interrupt(-1);
    interrupt_at = 5;
    signal_every_5_ms();
    assert(uio.device.wait(uio.device.context) && ticks >= 5);
}

static void removal(void)
{
    open_with_interrupt(-1);
    signal(SIGPIPE, SIG_IGN);
    close(kernel);
    assert(!uio.device.wait(uio.device.context) && errno == EPIPE);
}

int main(int count, char **words)
{
    assert(count == 3);
    path = words[1];
    make_registers();
#define SCENARIO(name) if (strcmp(words[2], #name) == 0) return name(), 0
    SCENARIO(refusals);
    SCENARIO(ownership);
    SCENARIO(polling);
    SCENARIO(interrupts);
    SCENARIO(signals);
    SCENARIO(patience);
    SCENARIO(removal);
    return 2;
}

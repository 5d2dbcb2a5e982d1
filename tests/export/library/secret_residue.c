/* Signs on a stack of its own, with the core stopping at each element in turn, and looks there for the secret. */
#define _XOPEN_SOURCE 600
#include <string.h>
#include <ucontext.h>

#include "stand_in.h"
#include "toy_bls.h"

/* A shorter run could be part of an address. */
#define RUN 4u

enum { PUBLIC_KEY, SIGN, PROVE, CARELESS_COPY };

static uint8_t stack[1 << 16], secret[TOY_SCALAR_BYTES], result[TOY_G2_BYTES];
static toy_bls_suite suite = {TOY_KEYS_IN_G1, {(const uint8_t *)"sign", 4}, {(const uint8_t *)"prove", 5}};
static stand_in core;
static int job;
static toy_error error;

static void copy_carelessly(void)
{
    volatile uint8_t copy[RUN];
    for (size_t at = 0; at < RUN; at++) copy[at] = secret[at];
    result[0] = copy[0];
}

static void call_once(void)
{
    const toy_device device = stand_in_device(&core);
    const toy_bytes given = {secret, sizeof secret};
    const size_t key = suite.keys == TOY_KEYS_IN_G1 ? TOY_G1_BYTES : TOY_G2_BYTES;
    const size_t signature = TOY_G1_BYTES + TOY_G2_BYTES - key;
    if (job == PUBLIC_KEY) error = toy_bls_public_key(&device, &suite, given, result, key);
    if (job == SIGN) error = toy_bls_sign(&device, &suite, given, suite.tag, result, signature);
    if (job == PROVE) error = toy_bls_prove_possession(&device, &suite, given, result, signature);
    if (job == CARELESS_COPY) copy_carelessly();
}

static void work(void)
{
    do call_once();
    while (job != CARELESS_COPY && stand_in_resumes(&core, error));
}

/* In either order of bytes. No two bytes of the secret are the same. */
static bool is_run(const uint8_t *bytes)
{
    const uint8_t *found = bytes[0] ? memchr(secret, bytes[0], sizeof secret) : NULL;
    if (!found) return false;
    const size_t place = (size_t)(found - secret);
    bool forward = place + RUN <= sizeof secret, backward = place + 1 >= RUN;
    for (size_t at = 1; at < RUN; at++) {
        forward = forward && bytes[at] == secret[place + at];
        backward = backward && bytes[at] == secret[place - at];
    }
    return forward || backward;
}

static bool leaves_a_run(unsigned elements_to_stall)
{
    static ucontext_t caller, callee;
    core = (stand_in){.elements_to_stall = elements_to_stall};
    memset(stack, 0, sizeof stack);
    REQUIRE(!getcontext(&callee));
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, work, 0);
    REQUIRE(!swapcontext(&caller, &callee));
    for (size_t at = 0; at + RUN <= sizeof stack; at++)
        if (is_run(stack + at)) return true;
    return false;
}

int main(void)
{
    for (size_t at = 0; at < sizeof secret; at++) secret[at] = (uint8_t)(1 + 37 * at);
    for (int keys = 0; keys < 2; keys++) {
        suite.keys = keys ? TOY_KEYS_IN_G2 : TOY_KEYS_IN_G1;
        for (job = PUBLIC_KEY; job <= PROVE; job++) {
            unsigned elements = 0;
            do REQUIRE(!leaves_a_run(++elements));
            while (error && core.has_failed);
            REQUIRE(error == TOY_OK && elements > 3);
        }
    }
    job = CARELESS_COPY;
    REQUIRE(leaves_a_run(0));
    puts("clean");
    return 0;
}

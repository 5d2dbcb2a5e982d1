/* A core that computes nothing. It aborts on an access that the real slave refuses. */
#ifndef STAND_IN_H
#define STAND_IN_H

#include <stdio.h>
#include <stdlib.h>

#include "toy_driver.h"

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

typedef struct {
    /* Unless it is wild, every verdict is true and every point is finite. A wild one gives any reply. */
    bool is_wild;
    /* It stops until the next reset after this many more elements, if that is not 0. */
    unsigned elements_to_stall;
    /* Whether it has refused a request, stopped, or sent a malformed reply. */
    bool has_failed;

    uint32_t code, status;
    size_t reply_size, unsent;
    bool is_under_way, is_stalled, is_one;
} stand_in;

toy_device stand_in_device(stand_in *core);

/* Whether a function that gave this must be called again, on a new device, now that its requests have replies. */
bool stand_in_resumes(stand_in *core, toy_error error);

/* From a fixed seed. The same state gives the same numbers again. */
extern uint64_t random_state;
uint32_t random_below(uint32_t limit);
/* Once in so many times, if the core is wild. */
bool is_chosen(const stand_in *core, uint32_t odds);

#endif

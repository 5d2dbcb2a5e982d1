/* The arguments of one call, each in heap memory of just its size, and the judgement of its outcome. */
#ifndef FUZZ_INPUTS_H
#define FUZZ_INPUTS_H

#include "stand_in.h"
#include "toy_bytes.h"

/* GOOD must succeed. ONE_WRONG_LENGTH has at most one fault. WILD has any bytes, and a wild core. */
typedef enum { GOOD, ONE_WRONG_LENGTH, WILD } mood;

typedef struct {
    uint8_t *data;
    size_t size;
} buffer;

extern const toy_device *device;

/* Frees the last call's memory. Good inputs are all bytes of `filler`. */
void start_call(mood chosen, uint8_t filler);
bool is_wild(void);

/* Never NULL, and never another size. */
void *allocate(size_t size);
/* An input of just this size. */
toy_bytes filled(size_t size);
/* These may have a wrong size. The right ones are `size`; that or `other`; whole items; and any from `least`, 0 or 1. */
toy_bytes fixed(size_t size);
toy_bytes either(size_t size, size_t other);
toy_bytes list(size_t count, size_t item_size);
toy_bytes text(size_t least);

/* A call has at most one of these. */
buffer output(size_t size);
bool *verdict(void);

/* False for a call that is pending. The next then gets the same arguments. */
bool judge(toy_error error);

#endif

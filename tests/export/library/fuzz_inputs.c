#include "fuzz_inputs.h"

#include <string.h>

const toy_device *device;

static stand_in core;
static toy_device of_core;
static struct {
    uint64_t seed;
    mood mood;
    uint8_t filler;
    bool has_wrong_length, *holds;
    buffer output;
    void *memory[32];
    size_t allocations;
} call;

void start_call(mood chosen, uint8_t filler)
{
    while (call.allocations) free(call.memory[--call.allocations]);
    memset(&call, 0, sizeof call);
    call.seed = random_state;
    call.mood = chosen;
    call.filler = filler;
    core = (stand_in){.is_wild = is_wild()};
    of_core = stand_in_device(&core);
    device = &of_core;
}

bool is_wild(void)
{
    return call.mood == WILD;
}

/* The memory ends with the bytes, since the sanitizer lets one byte of an empty allocation be read. */
void *allocate(size_t size)
{
    const size_t before = size ? 0 : 8;
    uint8_t *memory = malloc(before + size);
    REQUIRE(memory && call.allocations < sizeof call.memory / sizeof *call.memory);
    call.memory[call.allocations++] = memory;
    return memory + before;
}

static bool is_null_chosen(size_t size)
{
    return size ? is_wild() && random_below(40) == 0 : random_below(2) == 0;
}

static bool is_wrong_length_chosen(void)
{
    const bool is_wrong = is_wild() ? !random_below(12) : call.mood != GOOD && !call.has_wrong_length && !random_below(3);
    call.has_wrong_length |= is_wrong;
    return is_wrong;
}

static size_t near(size_t size)
{
    const size_t sizes[] = {0, size + 1, size - (size > 0), size / 2, 2 * size, random_below(2 * (uint32_t)size + 9)};
    return sizes[random_below(sizeof sizes / sizeof *sizes)];
}

static size_t choose_size(size_t size, size_t other)
{
    size_t chosen = size;
    if (!is_wrong_length_chosen()) return random_below(2) ? size : other;
    while (chosen == size || chosen == other) chosen = near(size);
    return chosen;
}

toy_bytes filled(size_t size)
{
    static const uint8_t telling[] = {0x00, 0x01, 0x80, 0xc0, 0xff, '_', ':'};
    uint8_t *data = allocate(size);
    const uint32_t style = is_wild() ? random_below(5) : 0;
    memset(data, style == 1 ? 0 : call.filler, size);
    for (size_t at = 0; style > 1 && at < size; at++)
        if (style > 2 || !random_below((uint32_t)size))
            data[at] = style == 3 ? (uint8_t)random_below(256) : telling[random_below(sizeof telling)];
    return (toy_bytes){is_null_chosen(size) ? NULL : data, size};
}

toy_bytes either(size_t size, size_t other)
{
    return filled(choose_size(size, other));
}

toy_bytes fixed(size_t size)
{
    return either(size, size);
}

toy_bytes list(size_t count, size_t item_size)
{
    size_t size = count * item_size;
    if (is_wrong_length_chosen())
        while (size % item_size == 0) size = near(count * item_size);
    return filled(size);
}

toy_bytes text(size_t least)
{
    if (least && is_wrong_length_chosen()) return filled(0);
    return filled(least + random_below(random_below(8) ? 8 : 400));
}

buffer output(size_t size)
{
    const size_t chosen = choose_size(size, size);
    uint8_t *data = memset(allocate(chosen), 0xa5, chosen);
    return call.output = (buffer){is_null_chosen(chosen) ? NULL : data, chosen};
}

bool *verdict(void)
{
    if (is_null_chosen(sizeof(bool))) return NULL;
    call.holds = allocate(sizeof(bool));
    *call.holds = true;
    return call.holds;
}

bool judge(toy_error error)
{
    REQUIRE(strcmp(toy_describe(error), "unknown error"));
    REQUIRE(!core.is_under_way && !core.unsent && !core.is_stalled);
    if (call.holds && (error || !is_wild())) REQUIRE(*call.holds == !error);
    for (size_t at = 0; error && call.output.data && at < call.output.size; at++) REQUIRE(!call.output.data[at]);
    if (stand_in_resumes(&core, error)) {
        random_state = call.seed;
        return false;
    }
    if (core.has_failed || call.has_wrong_length) REQUIRE(error);
    if (!is_wild()) REQUIRE(error == (call.has_wrong_length ? TOY_ERROR_LENGTH : TOY_OK));
    return true;
}

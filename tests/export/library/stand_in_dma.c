/* The same behind a DMA stream. A wild one also damages its packets. */
#include <sanitizer/asan_interface.h>
#include <string.h>

#include "stand_in.h"

enum { PACKETS = 48, BYTES = 8192, WORD = TOY_WORD_BYTES };

static struct {
    toy_batch batch;
    toy_packet packets[PACKETS];
    uint8_t requests[PACKETS * BYTES], replies[PACKETS * BYTES];
} rounds[TOY_MOST_ROUNDS + 1];
static toy_call call;
static stand_in of_call;
static size_t done;

static uint32_t load(const uint8_t *bytes)
{
    uint32_t word = 0;
    for (unsigned at = WORD; at--;) word = word << 8 | bytes[at];
    return word;
}

static void store(uint8_t *bytes, uint32_t word)
{
    for (unsigned at = 0; at < WORD; at++) bytes[at] = (uint8_t)(word >> 8 * at);
}

static uint32_t status_word(uint32_t status)
{
    return (uint32_t)(TOY_REPLY_MARK_VALUE << TOY_REPLY_MARK_SHIFT | status << TOY_REPLY_STATUS_SHIFT);
}

/* The reply's size. */
static size_t answer(stand_in *core, uint32_t fields, bool is_stamp, uint8_t *reply)
{
    const uint32_t status = is_stamp ? 5 : is_chosen(core, 30) ? 1 + random_below(15) : 0;
    const bool is_one = !is_chosen(core, 2), has_elements = !status && !(fields & TOY_REQUEST_VERDICT_MASK);
    const size_t count = has_elements ? toy_result_count((uint8_t)(fields >> TOY_REQUEST_CODE_SHIFT)) : 0;
    core->has_failed |= status && !is_stamp;
    fields &= TOY_REQUEST_TAG_MASK | TOY_REQUEST_CODE_MASK;
    if (!status) fields |= (uint32_t)(has_elements ? TOY_REPLY_ELEMENTS_MASK : is_one ? TOY_REPLY_TRUE_MASK : 0);
    store(reply, fields | status_word(status));
    for (size_t at = 0; at < count * TOY_PADDED_BYTES; at++) {
        const bool is_padding = at % TOY_PADDED_BYTES + TOY_ELEMENT_BYTES < TOY_PADDED_BYTES;
        reply[WORD + at] = is_one || is_padding ? at + 1 == TOY_PADDED_BYTES : (uint8_t)random_below(256);
    }
    return WORD + count * TOY_PADDED_BYTES;
}

static size_t damage(stand_in *core, const toy_packet *packet, size_t size)
{
    const uint32_t words = (uint32_t)(size / WORD);
    if (random_below(2)) { /* which may make another good reply, even of a refusal */
        core->has_failed = false;
        for (uint32_t flips = 1 + random_below(4); flips--;) packet->reply[random_below(words * WORD)] ^= (uint8_t)(1 << random_below(8));
        return size;
    }
    core->has_failed = true;
    switch (random_below(4)) {
    case 0: return random_below(words * WORD);
    case 1: return size + 1 + random_below(random_below(2) ? 8 : UINT32_MAX);
    case 2: packet->reply[random_below(WORD)] ^= (uint8_t)(1 << random_below(8)); return size;
    default: store(packet->reply + size, status_word(6 + random_below(2))); return size + WORD;
    }
}

static size_t exchange(stand_in *core, const toy_packet *packet)
{
    size_t size = 0, at = 0;
    while (at < packet->request_size) {
        const uint32_t count = load(packet->request + at + 2 * WORD);
        REQUIRE(load(packet->request + at) == TOY_FINGERPRINT && count);
        size += answer(core, load(packet->request + at + WORD), size < 2 * WORD, packet->reply + size);
        at += TOY_HEADER_BYTES + count * TOY_PADDED_BYTES;
        if (core->elements_to_stall && core->elements_to_stall <= count) {
            core->has_failed = true;
            return 0;
        }
        if (core->elements_to_stall) core->elements_to_stall -= count;
    }
    REQUIRE(at == packet->request_size && at <= BYTES && size < packet->reply_room && packet->reply_room <= BYTES);
    return is_chosen(core, 6) ? damage(core, packet, size) : size;
}

toy_device stand_in_device(stand_in *core)
{
    static uint32_t serial;
    toy_batch *batch = &rounds[done].batch;
    REQUIRE(!toy_open(batch, &serial, rounds[done].packets, PACKETS, BYTES, rounds[done].requests, rounds[done].replies));
    if (done) *core = of_call;
    return *(done ? toy_resume(&call, batch) : toy_start(&call, batch, (uint16_t)serial));
}

bool stand_in_resumes(stand_in *core, toy_error error)
{
    if (error != TOY_PENDING) {
        done = 0;
        return false;
    }
    toy_batch *batch = &rounds[done].batch;
    REQUIRE(toy_seal(batch));
    for (size_t at = 0; at < toy_seal(batch); at++) {
        const toy_packet *packet = rounds[done].packets + at;
        ASAN_POISON_MEMORY_REGION(packet->reply + packet->reply_room, BYTES - packet->reply_room);
        const toy_error received = toy_receive(batch, at, exchange(core, packet));
        REQUIRE(!received || core->is_wild || core->has_failed);
        for (toy_answer each; toy_next(batch, &each);) REQUIRE(each.error ? !each.holds && !each.count : !received);
        ASAN_UNPOISON_MEMORY_REGION(packet->reply, BYTES);
    }
    of_call = *core;
    done++;
    return true;
}

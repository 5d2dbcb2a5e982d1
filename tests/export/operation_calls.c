/* The functions of test_operation_files.py's operations, against a device that answers as it is told. */
#include <assert.h>
#include <string.h>

#include "toy_driver.h"

#define LOW(element) (element).bytes[TOY_ELEMENT_BYTES - 1]

static struct {
    uint32_t code, operand, status, result;
    unsigned pushed, ended, left, polls;
    uint8_t request[16];
} fake;

static uint32_t get(void *context, uint32_t offset)
{
    (void)context;
    if (offset != TOY_REG_STATUS) return offset == TOY_REG_RESULT ? fake.result : 0;
    if (!fake.ended) return TOY_STATUS_READY;
    fake.polls++;
    if (!fake.left) return 0;
    return TOY_STATUS_VALID | (fake.left == 1 ? TOY_STATUS_LAST : 0) | fake.status << TOY_STATUS_CODE_SHIFT;
}

static void put(void *context, uint32_t offset, uint32_t value)
{
    (void)context;
    if (offset == TOY_REG_OPERATION) fake.code = value;
    if (offset == TOY_REG_OPERAND) fake.operand = value;
    if (offset != TOY_REG_COMMAND) return;
    if (value & TOY_COMMAND_RESET) fake.code = fake.pushed = fake.ended = 0;
    if (value & TOY_COMMAND_PUSH) fake.request[fake.pushed++] = (uint8_t)fake.operand;
    if (value & TOY_COMMAND_LAST) fake.ended = fake.pushed;
    if (value & TOY_COMMAND_POP) fake.left--, fake.result++;
}

/* The next reply has `count` elements, which count up from `first`. */
static void answer(unsigned count, uint32_t first, uint32_t status)
{
    fake.left = count, fake.result = first, fake.status = status, fake.polls = 0;
}

int main(void)
{
    const toy_device device = {.read = get, .write = put};
    static toy_request_mix request;
    static toy_group_mix groups[2];
    static toy_request_holds question;
    static toy_element elements[3];
    toy_reply_mix reply;
    bool holds;

    LOW(request.key.x.c0) = 1, LOW(request.key.x.c1) = 2, LOW(request.key.y.c0) = 3, LOW(request.key.y.c1) = 4;
    LOW(groups[0].p.x) = 5, LOW(groups[0].p.y) = 6, LOW(groups[0].k) = 7, LOW(groups[1].k) = 8;
    answer(2, 20, 0);
    assert(toy_op_mix(&device, &request, groups, 2, &reply) == TOY_OK);
    assert(fake.code == 128 && fake.ended == 10 && !memcmp(fake.request, "\1\2\3\4\5\6\7\0\0\10", 10));
    assert(LOW(reply.u.c0) == 20 && LOW(reply.u.c1) == 21);

    assert(toy_op_mix(&device, &request, groups, 0, &reply) == TOY_ERROR_ARGUMENT && !LOW(reply.u.c1));
    assert(toy_op_mix(&device, &request, groups, SIZE_MAX, &reply) == TOY_ERROR_ARGUMENT);
    assert(toy_op_mix(&device, NULL, groups, 1, &reply) == TOY_ERROR_ARGUMENT);
    assert(toy_op_mix(&device, &request, NULL, 1, &reply) == TOY_ERROR_ARGUMENT);
    assert(toy_op_mix(&device, &request, groups, 1, NULL) == TOY_ERROR_ARGUMENT);
    assert(toy_op_mix(NULL, &request, groups, 1, &reply) == TOY_ERROR_ARGUMENT);
    answer(3, 20, 0);
    assert(toy_op_mix(&device, &request, groups, 1, &reply) == TOY_ERROR_DEVICE && !LOW(reply.u.c0));

    /* Only a 1 without a refusal is true. */
    answer(1, 1, 0);
    assert(toy_op_holds(&device, &question, &holds) == TOY_OK && holds && fake.code == TOY_OP_HOLDS);
    answer(1, 1, 4);
    assert(toy_op_holds(&device, &question, &holds) == TOY_ERROR_SUBGROUP && !holds);
    answer(1, 0x101, 0);
    assert(toy_op_holds(&device, &question, &holds) == TOY_OK && !holds);
    assert(toy_op_holds(&device, &question, NULL) == TOY_ERROR_ARGUMENT);

    /* Each operation has a time-out of its own, which grows with its groups. */
    answer(0, 0, 0);
    assert(toy_op_holds(&device, &question, &holds) == TOY_ERROR_TIMEOUT && !holds);
    assert(fake.polls > TOY_LATENCY_HOLDS && fake.polls < 2 * TOY_LATENCY);
    answer(0, 0, 0);
    assert(toy_op_mix(&device, &request, groups, 1, &reply) == TOY_ERROR_TIMEOUT);
    const unsigned polls = fake.polls;
    answer(0, 0, 0);
    assert(toy_op_mix(&device, &request, groups, 2, &reply) == TOY_ERROR_TIMEOUT);
    assert(polls > TOY_LATENCY_MIX && fake.polls >= polls + TOY_LATENCY_MIX);

    answer(1, 0, 5);
    assert(toy_run(&device, 99, elements, 3, elements, 1) == TOY_ERROR_UNKNOWN_OPERATION && fake.code == 99);
    assert(strstr(toy_describe(TOY_ERROR_UNKNOWN_OPERATION), "no operation"));
    LOW(elements[0]) = 9;
    answer(2, 20, 0);
    assert(toy_result_count(TOY_OP_MIX) == 2 && toy_run(&device, TOY_OP_MIX, elements, 3, elements, 2) == TOY_OK);
    assert(fake.request[0] == 9 && LOW(elements[0]) == 20);
    assert(toy_run(&device, TOY_OP_MIX, elements, 3, elements, 1) == TOY_ERROR_ARGUMENT);
    assert(LOW(elements[0]) == 0 && LOW(elements[1]) == 21);

    static toy_request_words words;
    assert(&words.default__ + 1 == &words.default_ && &words.part2nd + 1 == &words.part_bool);
    return 0;
}

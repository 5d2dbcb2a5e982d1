#include "stand_in.h"

enum { UNDEFINED_STATUS = 7 };

static void answer(stand_in *core)
{
    core->unsent = core->reply_size = toy_result_count((uint8_t)core->code);
    core->status = is_chosen(core, 12) ? 1 + random_below(UNDEFINED_STATUS) : 0;
    core->is_one = !is_chosen(core, 2);
    core->has_failed |= core->status != 0;
    if (is_chosen(core, 40)) {
        core->unsent = core->unsent > 1 && random_below(2) ? core->unsent - 1 : core->unsent + 1;
        core->has_failed = true;
    }
    core->code = 0;
}

static void obey(stand_in *core, uint32_t command)
{
    if (command & TOY_COMMAND_RESET) {
        core->is_under_way = core->is_stalled = false;
        core->unsent = core->code = 0;
    } else if (command & TOY_COMMAND_POP) {
        REQUIRE(core->unsent && !core->is_stalled);
        core->unsent--;
    } else {
        REQUIRE(command & TOY_COMMAND_PUSH && !core->unsent && !core->is_stalled);
        core->is_under_way = !(command & TOY_COMMAND_LAST);
        if (!core->is_under_way) answer(core);
        core->is_stalled = (core->elements_to_stall && !--core->elements_to_stall) || is_chosen(core, 300);
        core->has_failed |= core->is_stalled;
    }
}

static uint32_t get(void *context, uint32_t offset)
{
    const stand_in *core = context;
    if (offset == TOY_REG_STATUS) {
        if (core->is_stalled) return 0;
        if (!core->unsent) return TOY_STATUS_READY;
        return TOY_STATUS_VALID | (core->unsent == 1 ? TOY_STATUS_LAST : 0) | core->status << TOY_STATUS_CODE_SHIFT;
    }
    REQUIRE(core->unsent && offset >= TOY_REG_RESULT && offset < TOY_REG_RESULT + 4 * TOY_ELEMENT_WORDS);
    return core->is_one ? offset == TOY_REG_RESULT && core->unsent == core->reply_size : random_below(UINT32_MAX);
}

static void put(void *context, uint32_t offset, uint32_t value)
{
    stand_in *core = context;
    if (offset == TOY_REG_COMMAND) {
        obey(core, value);
    } else if (offset == TOY_REG_OPERATION) {
        REQUIRE(!core->is_under_way && !core->is_stalled);
        core->code = value;
    } else {
        REQUIRE(!core->is_stalled && offset >= TOY_REG_OPERAND && offset < TOY_REG_OPERAND + 4 * TOY_ELEMENT_WORDS);
        const uint32_t room = TOY_REG_OPERAND + TOY_ELEMENT_BYTES - offset;
        REQUIRE(room >= 4 || value >> 8 * room == 0);
    }
}

toy_device stand_in_device(stand_in *core)
{
    return (toy_device){.read = get, .write = put, .context = core, .max_polls = 3};
}

bool stand_in_resumes(stand_in *core, toy_error error)
{
    (void)core, (void)error;
    return false;
}

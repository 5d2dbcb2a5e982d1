#include "stand_in.h"

uint64_t random_state = 1;

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 32) % limit;
}

bool is_chosen(const stand_in *core, uint32_t odds)
{
    return core->is_wild && random_below(odds) == 0;
}

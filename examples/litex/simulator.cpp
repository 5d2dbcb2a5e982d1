// Clocks the SoC, prints what its firmware prints, and exits with the firmware's status.
#include <cstdio>

#include "Vsoc.h"

static const long MOST_CYCLES = 20000000;

int main()
{
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    Vsoc *soc = new Vsoc;
    for (long cycle = 0; cycle < MOST_CYCLES; cycle++) {
        soc->clock = 0;
        soc->eval();
        soc->clock = 1;
        soc->eval();
        if (soc->host_prints) std::putchar(soc->host_character);
        if (soc->host_exits) return soc->host_status;
    }
    std::fprintf(stderr, "the firmware has not finished after %ld cycles\n", MOST_CYCLES);
    return 1;
}

// The DMA engine of dma.h, on the 64-bit streams of a Verilated core. Time passes only in dma_receive.
#include "dma.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>

#include "Vcard.h"

namespace {

constexpr size_t BEAT_BYTES = 8;
constexpr uint64_t MOST_CYCLES_A_PACKET = 100000000;

struct Packet {
    const uint8_t *bytes;
    size_t size;
};

struct Card {
    VerilatedContext context;
    Vcard core{&context};
    std::deque<Packet> unsent;
    uint64_t cycles = 0;

    Card() {
        core.m_axis_tready = core.rst = 1;
        settle();
        tick();
        core.rst = 0;
    }

    void settle() {
        core.clk = 0;
        core.eval();
    }

    void tick() {
        core.clk = 1;
        core.eval();
        cycles++;
    }

    // Offers the next beat, and drops it from the queue if the coming edge takes it.
    void offer() {
        const Packet packet = unsent.empty() ? Packet{} : unsent.front();
        const size_t size = std::min(packet.size, BEAT_BYTES);
        core.s_axis_tvalid = size > 0;
        core.s_axis_tlast = size == packet.size;
        core.s_axis_tkeep = (1u << size) - 1;
        core.s_axis_tdata = 0;
        for (size_t at = 0; at < size; at++) core.s_axis_tdata |= uint64_t{packet.bytes[at]} << 8 * at;
        settle();
        if (!size || !core.s_axis_tready) return;
        unsent.front() = {packet.bytes + size, packet.size - size};
        if (core.s_axis_tlast) unsent.pop_front();
    }
};

Card &card() {
    static Card only;
    return only;
}

}  // namespace

void dma_send(const uint8_t *packet, size_t size) { card().unsent.push_back({packet, size}); }

size_t dma_receive(uint8_t *buffer, size_t room) {
    const Vcard &core = card().core;
    size_t size = 0;
    for (uint64_t waited = 0; waited < MOST_CYCLES_A_PACKET; waited++) {
        card().offer();
        const bool ends = core.m_axis_tvalid && core.m_axis_tlast;
        for (size_t at = 0; core.m_axis_tvalid && core.m_axis_tkeep >> at & 1; at++, size++)
            if (size < room) buffer[size] = core.m_axis_tdata >> 8 * at;
        card().tick();
        if (ends) return size;
    }
    std::fputs("the core does not answer\n", stderr);
    std::exit(1);
}

uint64_t dma_cycles(void) { return card().cycles; }

/* A DMA engine. Here it is simulated; with XDMA, these would be writes to h2c_0 and reads of c2h_0. */
#ifndef DMA_H
#define DMA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues one packet, and returns at once. The bytes must stay until its reply has come. */
void dma_send(const uint8_t *packet, size_t size);

/* Waits for the next packet from the core, and returns its size. */
size_t dma_receive(uint8_t *buffer, size_t room);

/* Those of the core's clock so far. */
uint64_t dma_cycles(void);

#ifdef __cplusplus
}
#endif

#endif

/* Signs 200 messages, spoils some of the signatures, and checks them all as a stream. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "card_bls.h"
#include "dma.h"

enum { SIGNATURES = 200, SIGNERS = 8, PACKETS = 4, BYTES = CARD_XDMA_PACKET_BYTES };

#define WHOLE(array) ((card_bytes){(const uint8_t *)(array), sizeof(array)})

static const uint8_t tag[] = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";
static const card_bls_suite suite = {CARD_KEYS_IN_G1, {tag, sizeof tag - 1}, {NULL, 0}};

static uint8_t secrets[SIGNERS][CARD_SCALAR_BYTES], keys[SIGNERS][CARD_G1_BYTES];
static struct {
    char message[32];
    uint8_t key[CARD_G1_BYTES], signature[CARD_G2_BYTES];
    bool is_spoilt;
} signed_messages[SIGNATURES];

/* One is packed while the other is in flight. For XDMA, the buffers would start on a page. */
static struct {
    card_batch batch;
    card_packet packets[PACKETS];
    uint8_t requests[PACKETS * BYTES], replies[PACKETS * BYTES];
} lanes[2];

static void expect(card_error got, card_error wanted)
{
    if (got == wanted) return;
    fprintf(stderr, "unexpected: %s\n", card_describe(got));
    exit(1);
}

static void send(int lane)
{
    const size_t count = card_seal(&lanes[lane].batch);
    for (size_t at = 0; at < count; at++) dma_send(lanes[lane].packets[at].request, lanes[lane].packets[at].request_size);
}

static void receive(int lane)
{
    const size_t count = card_seal(&lanes[lane].batch);
    for (size_t at = 0; at < count; at++) {
        const card_packet *packet = lanes[lane].packets + at;
        expect(card_receive(&lanes[lane].batch, at, dma_receive(packet->reply, packet->reply_room)), CARD_OK);
    }
}

static card_error make_key(const card_device *device, size_t at)
{
    return card_bls_public_key(device, &suite, WHOLE(secrets[at]), keys[at], CARD_G1_BYTES);
}

static card_error sign(const card_device *device, size_t at)
{
    return card_bls_sign(
        device, &suite, WHOLE(secrets[at % SIGNERS]), WHOLE(signed_messages[at].message), signed_messages[at].signature,
        CARD_G2_BYTES);
}

/* Signing takes two rounds, since the core first hashes the message. Each round needs a batch of its own. */
static void for_each_signer(card_error job(const card_device *, size_t), size_t first, int rounds)
{
    card_call calls[SIGNERS];
    for (int round = 0; round < rounds; round++) {
        card_batch *batch = &lanes[round].batch;
        for (uint16_t at = 0; at < SIGNERS; at++)
            expect(job(round ? card_resume(calls + at, batch) : card_start(calls + at, batch, at), first + at), CARD_PENDING);
        send(round);
        receive(round);
    }
    for (size_t at = 0; at < SIGNERS; at++) expect(job(card_resume(calls + at, NULL), first + at), CARD_OK);
    for (int round = 0; round < rounds; round++) card_wipe(&lanes[round].batch); /* of the secret keys */
}

static void make_signatures(void)
{
    for (size_t at = 0; at < SIGNERS; at++) secrets[at][CARD_SCALAR_BYTES - 1] = (uint8_t)(101 + at);
    for_each_signer(make_key, 0, 1);
    for (int at = 0; at < SIGNATURES; at++) {
        sprintf(signed_messages[at].message, "message %d", at);
        memcpy(signed_messages[at].key, keys[at % SIGNERS], CARD_G1_BYTES);
    }
    for (size_t first = 0; first < SIGNATURES; first += SIGNERS) for_each_signer(sign, first, 2);
    /* In turn: another message, another's key, and a signature that is not in compressed form. */
    for (int at = 6, kind = 0; at < SIGNATURES; at += 11, kind = (kind + 1) % 3) {
        if (kind == 0) signed_messages[at].message[0] = 'M';
        if (kind == 1) memcpy(signed_messages[at].key, keys[(at + 1) % SIGNERS], CARD_G1_BYTES);
        if (kind == 2) signed_messages[at].signature[0] &= 0x7f;
        signed_messages[at].is_spoilt = true;
    }
}

/* Packs signatures until the batch is full, and returns the number of the first that is left. */
static uint16_t fill(card_batch *batch, uint16_t at)
{
    for (card_reopen(batch); at < SIGNATURES; at++) {
        card_call call;
        bool holds;
        const card_error error = card_bls_verify(
            card_start(&call, batch, at), &suite, WHOLE(signed_messages[at].key), WHOLE(signed_messages[at].message),
            WHOLE(signed_messages[at].signature), &holds);
        if (error == CARD_ERROR_FULL) break;
        expect(error, CARD_PENDING);
    }
    return at;
}

int main(void)
{
    uint32_t serial; /* at random, so that no reply to an earlier program passes */
    FILE *random = fopen("/dev/urandom", "rb");
    if (!random || fread(&serial, sizeof serial, 1, random) != 1 || fclose(random)) return 1;
    for (int at = 0; at < 2; at++)
        expect(card_open(&lanes[at].batch, &serial, lanes[at].packets, PACKETS, BYTES, lanes[at].requests, lanes[at].replies), CARD_OK);
    make_signatures();

    const uint64_t start = dma_cycles();
    int valid = 0, invalid = 0, refused = 0, wrong = 0;
    uint16_t packed = fill(&lanes[0].batch, 0);
    send(0);
    for (int lane = 0; valid + invalid + refused < SIGNATURES; lane = !lane) {
        packed = fill(&lanes[!lane].batch, packed);
        send(!lane);
        receive(lane);
        for (card_answer answer; card_next(&lanes[lane].batch, &answer);) {
            ++*(answer.holds ? &valid : answer.error ? &refused : &invalid);
            wrong += answer.holds == signed_messages[answer.tag].is_spoilt;
        }
    }
    const uint64_t cycles = dma_cycles() - start;

    printf("%d signatures: %d valid, %d invalid, %d refused as malformed\n", SIGNATURES, valid, invalid, refused);
    printf("%llu cycles in all, %.0f for each signature\n", (unsigned long long)cycles, (double)cycles / SIGNATURES);
    if (wrong) printf("FAILED: %d verdicts are wrong\n", wrong);
    return wrong != 0;
}

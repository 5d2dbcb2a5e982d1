/* Verifies a signature, a sync committee and a KZG proof, as they are and with one byte changed. */
#include <generated/mem.h>
#include <generated/soc.h>

#include "bls_bls.h"
#include "bls_kzg.h"
#include "board.h"
#include "inputs.h"

#define BYTES(array) ((bls_bytes){array, sizeof array})

static bls_device core = {.read = bls_mmio_read, .write = bls_mmio_write, .context = (void *)BLS_BASE};

static volatile bool interrupted;
static volatile uint32_t interrupts;

static void on_interrupt(void)
{
    bls_acknowledge(&core);
    interrupts++;
    interrupted = true;
}

static bool wait_for_interrupt(void *context)
{
    (void)context;
    board_await(&interrupted);
    return true;
}

static bls_error verify_signature(bool *holds)
{
    return bls_bls_verify(
        &core, &bls_ethereum_suite, BYTES(single_key), BYTES(single_root), BYTES(single_signature), holds);
}

static bls_error verify_committee(bool *holds)
{
    /* Two thirds, as a light client needs for finality. */
    const size_t quorum = (2 * 8 * sizeof committee_signers + 2) / 3;
    return bls_bls_verify_committee_decompressed(&core, &bls_ethereum_suite, BYTES(committee_points),
        BYTES(committee_signers), quorum, BYTES(committee_root), BYTES(committee_signature), holds);
}

static bls_error verify_opening(bool *holds)
{
    return bls_kzg_verify_proof(&core, BYTES(kzg_commitment), BYTES(kzg_z), BYTES(kzg_y), BYTES(kzg_proof), holds);
}

static void require(bool condition, const char *failure)
{
    if (condition) return;
    board_print("FAILED: ");
    board_print(failure);
    board_print("\n");
    board_exit(1);
}

static void require_ok(bls_error error)
{
    require(error == BLS_OK, bls_describe(error));
}

/* Returns the cycles of the call. */
static uint32_t expect(bool expected, const char *subject, bls_error (*verify)(bool *holds))
{
    bool holds = !expected;
    board_print(subject);
    board_print(": ");
    uint32_t start = board_cycles();
    bls_error error = verify(&holds);
    uint32_t cycles = board_cycles() - start;
    require_ok(error);
    board_print(holds ? "accepted in " : "rejected in ");
    board_print_number(cycles);
    board_print(" cycles\n");
    require(holds == expected, "that verdict is wrong");
    return cycles;
}

/* A light client does this for all keys, once for each committee. Here the rest come decompressed. */
static void decompress_first_keys(void)
{
    uint8_t points[2 * sizeof committee_keys];
    require_ok(bls_bls_decompress_keys(&core, &bls_ethereum_suite, BYTES(committee_keys), points, sizeof points));
    for (size_t at = 0; at < sizeof points; at++) require(points[at] == committee_points[at], "a key differs");
    board_print("the committee's first keys: decompressed as expected\n");
}

int main(void)
{
    require_ok(bls_init(&core));
    uint32_t signature_cycles = expect(true, "a signature", verify_signature);
    decompress_first_keys();
    uint32_t committee_cycles = expect(true, "a sync committee", verify_committee);
    uint32_t opening_cycles = expect(true, "a KZG proof", verify_opening);

    /* From here on the driver waits by interrupt. Each change leaves the input well formed. */
    board_attach(BLS_INTERRUPT, on_interrupt);
    core.wait = wait_for_interrupt;
    expect(true, "the signature, by interrupt", verify_signature);
    single_root[7] ^= 1;
    expect(false, "the signature, with a byte of its message changed", verify_signature);
    committee_signers[40] ^= 1;
    expect(false, "the committee, with a byte of its signers changed", verify_committee);
    kzg_y[31] ^= 1;
    expect(false, "the proof, with a byte of y changed", verify_opening);
    require(interrupts > 0, "the handler never ran");
    board_print("interrupts handled: ");
    board_print_number(interrupts);

    board_print("\n{\"bls_verify\": ");
    board_print_number(signature_cycles);
    board_print(", \"committee\": ");
    board_print_number(committee_cycles);
    board_print(", \"kzg_verify\": ");
    board_print_number(opening_cycles);
    board_print("}\n");
    return 0;
}

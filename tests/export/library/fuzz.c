/* Calls each function of a library many times, and prints its name. HAS_X says that it has the protocol X. */
#include "fuzz_inputs.h"
#include "toy_groth16.h"
#include "toy_hash.h"
#include "toy_sha256.h"

#define G1 (2 * TOY_ELEMENT_BYTES)
#define G2 (4 * TOY_ELEMENT_BYTES)

/* `prepare` comes before the arguments. The order in which those are evaluated does not matter. */
#define FUZZ(function, filler, prepare, ...) \
    do { \
        for (unsigned round = 0; round < CALLS; round++) { \
            do { \
                start_call(round % 2 ? WILD : round % 8 ? ONE_WRONG_LENGTH : GOOD, filler); \
                prepare; \
            } while (!judge(toy_##function(__VA_ARGS__))); \
        } \
        puts(#function); \
    } while (0)

static size_t count;

static void choose_count(size_t least)
{
    count = least + random_below(random_below(4) ? 3 : 20);
}

static void fuzz_hashing(void)
{
    FUZZ(expand_message, 1, choose_count(0), text(0), text(1), allocate(7 * count), 7 * count);
    FUZZ(hash_to_g1, 1, , device, text(0), text(1), allocate(G1));
    FUZZ(hash_to_g2, 1, , device, text(0), text(1), allocate(G2));
}

static toy_bytes proof(void)
{
#ifdef TOY_G1_BYTES
    return either(2 * G1 + G2, G1 + G2 / 2);
#else
    return fixed(2 * G1 + G2);
#endif
}

static void fuzz_groth16(void)
{
    FUZZ(groth16_verify_with_key, 1, choose_count(0), device, fixed((count + 2) * G1 + 3 * G2), proof(),
         list(count, TOY_SCALAR_BYTES), verdict());
#ifdef TOY_GROTH16_INPUTS
    FUZZ(groth16_verify, 1, , device, proof(), fixed(TOY_GROTH16_INPUTS * TOY_SCALAR_BYTES), verdict());
#endif
}

#ifdef HAS_KZG
#include "toy_kzg.h"

static void fuzz_kzg(void)
{
    FUZZ(kzg_verify_proof, 1, , device, fixed(TOY_G1_BYTES), fixed(TOY_SCALAR_BYTES), fixed(TOY_SCALAR_BYTES),
         fixed(TOY_G1_BYTES), verdict());
}
#endif

#ifdef HAS_BLS
#include "toy_bls.h"

static toy_bls_suite suite;
static size_t key, signature;
static buffer out;

static void choose_suite(bool has_proofs)
{
    const bool keys_in_g1 = random_below(2);
    suite = (toy_bls_suite){keys_in_g1 ? TOY_KEYS_IN_G1 : TOY_KEYS_IN_G2, text(1), {NULL, 0}};
    if (has_proofs) suite.proof_tag = text(1);
    if (suite.proof_tag.data && suite.proof_tag.size) ((uint8_t *)suite.proof_tag.data)[0] ^= (uint8_t)!is_wild();
    key = keys_in_g1 ? TOY_G1_BYTES : TOY_G2_BYTES;
    signature = keys_in_g1 ? TOY_G2_BYTES : TOY_G1_BYTES;
    choose_count(1);
}

static const toy_bytes *messages(void)
{
    toy_bytes *all = allocate(count * sizeof *all);
    for (size_t at = 0; at < count; at++) all[at] = text(0);
    return all;
}

#define BLS(function, ...) FUZZ(bls_##function, 1, choose_suite(false), device, &suite, __VA_ARGS__)
#define BLS_OUTPUT(function, has_proofs, bytes, ...) \
    FUZZ(bls_##function, 1, (choose_suite(has_proofs), out = output(bytes)), device, &suite, __VA_ARGS__, out.data, out.size)

static void fuzz_bls(void)
{
    BLS(verify, fixed(key), text(0), fixed(signature), verdict());
    FUZZ(bls_verify_possession, 1, choose_suite(true), device, &suite, fixed(key), fixed(signature), verdict());
    BLS(validate_key, fixed(key));
    BLS(validate_signature, fixed(signature));
    BLS(fast_aggregate_verify, list(count, key), text(0), fixed(signature), verdict());
    BLS(fast_aggregate_verify_decompressed, list(count, 2 * key), text(0), fixed(signature), verdict());
    BLS(verify_committee, list(count, key), fixed((count + 7) / 8), 0, text(0), fixed(signature), verdict());
    BLS(verify_committee_decompressed, list(count, 2 * key), fixed((count + 7) / 8), 0, text(0), fixed(signature), verdict());
    BLS(aggregate_verify, fixed(count * key), messages(), count, fixed(signature),
        allocate((count + 1) * sizeof(toy_pair)), verdict());
    BLS_OUTPUT(decompress_keys, false, 2 * count * key, list(count, key));
    BLS_OUTPUT(aggregate, false, signature, list(count, signature));
    BLS_OUTPUT(aggregate_keys, false, key, list(count, key));
    BLS_OUTPUT(public_key, false, key, fixed(TOY_SCALAR_BYTES));
    BLS_OUTPUT(sign, false, signature, fixed(TOY_SCALAR_BYTES), text(0));
    BLS_OUTPUT(prove_possession, true, signature, fixed(TOY_SCALAR_BYTES));
}
#endif

#ifdef HAS_ETHEREUM
#include "toy_ethereum.h"

static unsigned address;
static toy_bytes data;

#ifdef TOY_ETHEREUM_ADD
static void choose_call(void)
{
    address = TOY_ETHEREUM_ADD + random_below(3);
    choose_count(0);
    data = address == TOY_ETHEREUM_PAIRING ? list(count, 192) : filled(random_below(200));
}
#else
static void choose_call(void)
{
    static const struct {
        unsigned address;
        size_t size;
        bool repeats;
    } records[] = { {0x0a, 192, false}, {0x0b, 256, false}, {0x0c, 160, true}, {0x0d, 512, false},
                    {0x0e, 288, true},  {0x0f, 384, true},  {0x10, 64, false}, {0x11, 128, false} };
    const size_t at = random_below(sizeof records / sizeof *records);
    address = records[at].address;
    choose_count(1);
    data = records[at].repeats ? list(count, records[at].size) : fixed(records[at].size);
    if (address == TOY_ETHEREUM_POINT_EVALUATION && data.data && data.size == 192) {
        uint8_t *versioned_hash = (uint8_t *)data.data;
        REQUIRE(toy_sha256(&(toy_bytes){data.data + 96, 48}, 1, versioned_hash));
        versioned_hash[0] = 1;
    }
}
#endif

static void fuzz_ethereum(void)
{
    FUZZ(ethereum_call, 0, choose_call(), device, address, data, allocate(sizeof(toy_ethereum_output)));
}
#endif

int main(void)
{
    fuzz_hashing();
    fuzz_groth16();
#ifdef HAS_KZG
    fuzz_kzg();
#endif
#ifdef HAS_BLS
    fuzz_bls();
#endif
#ifdef HAS_ETHEREUM
    fuzz_ethereum();
#endif
    return 0;
}

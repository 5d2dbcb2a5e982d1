/* A user's SHA-256, which joins the parts and hands them to an engine. */
#include <string.h>

#include "toy_sha256.h"

typedef bool hash_engine(const uint8_t *data, size_t size, uint8_t *digest);

static hash_engine *engine;

void use_engine(hash_engine *chosen)
{
    engine = chosen;
}

bool toy_sha256(const toy_bytes *parts, size_t count, uint8_t digest[TOY_SHA256_BYTES])
{
    uint8_t joined[1024];
    size_t size = 0;
    for (size_t at = 0; at < count; size += parts[at++].size) {
        if (parts[at].size > sizeof joined - size) return false;
        if (parts[at].size) memcpy(joined + size, parts[at].data, parts[at].size);
    }
    return engine(joined, size, digest);
}

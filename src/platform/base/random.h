/* Random numbers as a hash of what they are for, so that they do not depend on who draws them. */
#pragma once

#include "platform/base/common.h"

/* Scrambles all 64 bits, one to one, with the constants of Vigna's SplitMix64. */
POINTWISE uint64_t scramble(uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/* Narrows a key down, as in random_key(random_key(seed, step), index). */
POINTWISE uint64_t random_key(uint64_t key, int64_t counter)
{
    return scramble(scramble(key) + (uint64_t)counter);
}

/* Uniform in (0, 1). */
POINTWISE double random_uniform(uint64_t key)
{
    return ((double)(key >> 12U) + 0.5) * 0x1p-52;
}

static inline uint64_t hash_text(uint64_t key, const char *text)
{
    for (; *text; text++)
        key = random_key(key, (unsigned char)*text);
    return key;
}

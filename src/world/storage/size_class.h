// Keeps objects of similar size together. In a store whose objects have tables or proxies, a tree takes only those that
// are at most about twice the typical size, so that one building does not make a leaf of props drawable from far away.
#pragma once

#include <stdint.h>
#include <string.h>

/// The sizes of the objects that have been offered to one tree.
typedef struct heed_size_class {
    /// The bits of a float that is not negative are close to its logarithm, so their mean is close to a geometric mean.
    uint64_t total_bits;
    uint32_t count;
} heed_size_class;

static inline void heed_size_class_add(heed_size_class* size_class, float size) {
    // Halving lets the mean follow a world whose contents are replaced.
    if (size_class->count == 1u << 22) {
        *size_class = (heed_size_class){size_class->total_bits / 2, size_class->count / 2};
    }
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    size_class->total_bits += bits & INT32_MAX;
    size_class->count++;
}

/// The largest size that belongs in the tree. At least one size must have been added.
static inline float heed_size_class_get_limit(const heed_size_class* size_class) {
    const uint64_t doubling = 1u << 23, infinity = 0x7F800000;
    uint64_t limit_bits = size_class->total_bits / size_class->count + doubling;
    uint32_t bits = (uint32_t)(limit_bits < infinity ? limit_bits : infinity);
    float limit;
    memcpy(&limit, &bits, sizeof limit);
    return limit;
}

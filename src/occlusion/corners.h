// Compares the corners of a mesh's polygons.
#pragma once

#include "geometry/dvec3.h"

#include <string.h>

static inline dvec3 edge_between(heed_vec3 from, heed_vec3 to) {
    return dvec3_sub(dvec3_from_float(to), dvec3_from_float(from));
}

static inline bool is_same_point(heed_vec3 a, heed_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/// By position, since meshes repeat their vertices along seams of colour and shading.
static inline uint32_t hash_point(heed_vec3 point) {
    float values[3] = {point.x + 0.0f, point.y + 0.0f, point.z + 0.0f};
    uint32_t bits[3];
    memcpy(bits, values, sizeof bits);
    uint64_t hash = bits[0] * 0x9E3779B97F4A7C15u + bits[1] * 0xC2B2AE3D27D4EB4Fu + bits[2] * 0xD6E8FEB86659FD93u;
    return (uint32_t)((hash ^ hash >> 29) * 0xBF58476D1CE4E5B9u >> 32);
}

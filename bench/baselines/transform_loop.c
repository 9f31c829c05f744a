#include "baselines/transform_loop.h"

#include <math.h>
#include <string.h>

static float get_greater(float a, float b) {
    return a > b ? a : b;
}

void transform_spheres_inline(const heed_sphere* restrict spheres, const heed_mat4* restrict transforms, uint32_t count,
                              heed_sphere* restrict results) {
    for (size_t i = 0; i < count; i++) {
        const float* m = transforms[i].m;
        heed_vec3 local = spheres[i].center;
        float center[3], squared_scale = 0;
        for (size_t a = 0; a < 3; a++) {
            const float* axis = m + 4 * a;
            center[a] = m[a] * local.x + m[4 + a] * local.y + m[8 + a] * local.z + m[12 + a];
            squared_scale = get_greater(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2], squared_scale);
        }
        results[i] = (heed_sphere){{center[0], center[1], center[2]}, spheres[i].radius * sqrtf(squared_scale)};
    }
}

typedef float float4 [[gnu::vector_size(16)]];
typedef int32_t int4 [[gnu::vector_size(16)]];

static float4 load_float4(const float* address) {
    float4 value;
    memcpy(&value, address, sizeof value);
    return value;
}

/// Arvo's method on the matrix's columns, as engines' SIMD math libraries have it.
void transform_boxes_inline(const heed_box* restrict boxes, const heed_mat4* restrict transforms, uint32_t count,
                            heed_box* restrict results) {
    for (size_t i = 0; i < count; i++) {
        float sides[6];
        memcpy(sides, &boxes[i], sizeof sides);
        float4 center = load_float4(transforms[i].m + 12), extent = {};
        for (size_t a = 0; a < 3; a++) {
            float4 axis = load_float4(transforms[i].m + 4 * a);
            center += axis * (0.5f * (sides[3 + a] + sides[a]));
            extent += (float4)((int4)axis & INT32_MAX) * (0.5f * (sides[3 + a] - sides[a]));
        }
        float4 min = center - extent, max = center + extent;
        results[i] = (heed_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
    }
}

#include "baselines/culling.h"

#include <cglm/cglm.h>

uint32_t cglm_cull_boxes(const void* bounds, uint32_t count, const camera_pose* camera, uint32_t* restrict indices) {
    const heed_box* boxes = bounds;
    // cglm's planes point inward, and it tries them in this order.
    static const int sides[6] = {HEED_SIDE_LEFT, HEED_SIDE_RIGHT, HEED_SIDE_BOTTOM,
                                 HEED_SIDE_TOP,  HEED_SIDE_NEAR,  HEED_SIDE_FAR};
    vec4 planes[6];
    for (int i = 0; i < 6; i++) {
        heed_plane plane = camera->frustum.planes[sides[i]];
        glm_vec4_copy((vec4){-plane.normal.x, -plane.normal.y, -plane.normal.z, -plane.offset}, planes[i]);
    }
    uint32_t visible_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (glm_aabb_frustum((vec3*)&boxes[i], planes)) {
            indices[visible_count++] = i;
        }
    }
    return visible_count;
}

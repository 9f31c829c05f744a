// The loops with which an engine turns local bounds and matrices into world bounds. They make no allowance for
// rounding, and the sphere's is wrong under shear.
#pragma once

#include "heed/heed.h"

void transform_spheres_inline(const heed_sphere* spheres, const heed_mat4* transforms, uint32_t count,
                              heed_sphere* results);
void transform_boxes_inline(const heed_box* boxes, const heed_mat4* transforms, uint32_t count, heed_box* results);

#include "geometry/dvec3.h"
#include "world/kernel.h"

#if defined(HEED_FOR_ARM)
#include "simd/neon.h"

#include "world/kernels/cells.h"
#include "world/kernels/transforms.h"

const heed_world_kernels heed_neon_world_kernels = {transform_bounds, find_candidates};
#endif

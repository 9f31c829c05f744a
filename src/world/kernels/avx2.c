#include "geometry/dvec3.h"
#include "world/kernel.h"

#if defined(HEED_FOR_X86)
#include "simd/avx2.h"

#include "world/kernels/cells.h"
#include "world/kernels/transforms.h"

HEED_END_TARGET

const heed_world_kernels heed_avx2_world_kernels = {transform_bounds, find_candidates};
#endif

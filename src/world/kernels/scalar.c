#include "geometry/dvec3.h"
#include "world/kernel.h"

#include "simd/scalar.h"

#include "world/kernels/cells.h"
#include "world/kernels/transforms.h"

const heed_world_kernels heed_scalar_world_kernels = {transform_bounds, find_candidates};

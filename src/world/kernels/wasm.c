#include "geometry/dvec3.h"
#include "world/kernel.h"

#if defined(HEED_FOR_WASM)
#include "simd/wasm.h"

#include "world/kernels/cells.h"
#include "world/kernels/transforms.h"

const heed_world_kernels heed_wasm_world_kernels = {transform_bounds, find_candidates};
#endif

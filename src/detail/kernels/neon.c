#include "cull/exact.h"
#include "detail/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_ARM)
#include "simd/neon.h"

#include "detail/kernels/body.h"
#include "detail/kernels/nodes.h"

const heed_detail_kernels heed_neon_detail_kernels = DETAIL_KERNELS;
heed_node_culler* const heed_neon_node_culler = cull_node;
#endif

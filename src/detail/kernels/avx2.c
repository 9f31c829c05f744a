#include "cull/exact.h"
#include "detail/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_X86)
#include "simd/avx2.h"

#include "detail/kernels/body.h"
#include "detail/kernels/nodes.h"

HEED_END_TARGET

const heed_detail_kernels heed_avx2_detail_kernels = DETAIL_KERNELS;
heed_node_culler* const heed_avx2_node_culler = cull_node;
#endif

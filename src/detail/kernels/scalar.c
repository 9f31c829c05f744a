#include "cull/exact.h"
#include "detail/kernel.h"
#include "geometry/dvec3.h"

#include "simd/scalar.h"

#include "detail/kernels/body.h"
#include "detail/kernels/nodes.h"

const heed_detail_kernels heed_scalar_detail_kernels = DETAIL_KERNELS;
heed_node_culler* const heed_scalar_node_culler = cull_node;

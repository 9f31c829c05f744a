#include "cull/exact.h"
#include "detail/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_WASM)
#include "simd/wasm.h"

#include "detail/kernels/body.h"
#include "detail/kernels/nodes.h"

const heed_detail_kernels heed_wasm_detail_kernels = DETAIL_KERNELS;
heed_node_culler* const heed_wasm_node_culler = cull_node;
#endif

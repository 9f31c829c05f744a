#include "base/bits.h"
#include "geometry/dvec3.h"
#include "occlusion/kernel.h"

#if defined(HEED_FOR_WASM)
#include "simd/wasm.h"

#include "occlusion/kernels/body.h"

const heed_occlusion_kernels heed_wasm_occlusion_kernels = OCCLUSION_KERNELS;
#endif

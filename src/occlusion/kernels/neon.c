#include "base/bits.h"
#include "geometry/dvec3.h"
#include "occlusion/kernel.h"

#if defined(HEED_FOR_ARM)
#include "simd/neon.h"

#include "occlusion/kernels/body.h"

const heed_occlusion_kernels heed_neon_occlusion_kernels = OCCLUSION_KERNELS;
#endif

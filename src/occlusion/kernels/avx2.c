#include "base/bits.h"
#include "geometry/dvec3.h"
#include "occlusion/kernel.h"

#if defined(HEED_FOR_X86)
#include "simd/avx2.h"

#include "occlusion/kernels/body.h"

HEED_END_TARGET

const heed_occlusion_kernels heed_avx2_occlusion_kernels = OCCLUSION_KERNELS;
#endif

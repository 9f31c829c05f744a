#include "cull/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_X86)
#include "simd/avx512.h"

#include "cull/kernels/body.h"

HEED_END_TARGET

const heed_kernels heed_avx512_kernels = KERNELS(HEED_KERNEL_AVX512);
#endif

#include "cull/exact.h"
#include "detail/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_X86)
#include "simd/avx512.h"

#include "detail/kernels/body.h"

HEED_END_TARGET

const heed_detail_kernels heed_avx512_detail_kernels = DETAIL_KERNELS;
#endif

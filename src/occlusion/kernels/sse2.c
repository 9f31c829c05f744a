#include "base/bits.h"
#include "geometry/dvec3.h"
#include "occlusion/raster.h"

#if defined(HEED_FOR_X86)
#include "simd/sse2.h"

#include "occlusion/kernels/raster.h"

const heed_raster_kernels heed_sse2_raster_kernels = RASTER_KERNELS;
#endif

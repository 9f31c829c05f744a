#include "base/bits.h"
#include "geometry/dvec3.h"
#include "occlusion/kernel.h"

#include "simd/scalar.h"

#include "occlusion/kernels/body.h"

const heed_occlusion_kernels heed_scalar_occlusion_kernels = OCCLUSION_KERNELS;

#include "base/bits.h"
#include "geometry/dvec3.h"
#include "shadow/kernel.h"

#if defined(HEED_FOR_X86)
#include "simd/avx2.h"

#include "shadow/kernels/sweep.h"

HEED_END_TARGET

heed_caster_sweeper* const heed_avx2_caster_sweeper = sweep_casters;
#endif

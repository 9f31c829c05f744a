#include "base/bits.h"
#include "geometry/dvec3.h"
#include "shadow/kernel.h"

#if defined(HEED_FOR_X86)
#include "simd/sse2.h"

#include "shadow/kernels/sweep.h"

heed_caster_sweeper* const heed_sse2_caster_sweeper = sweep_casters;
#endif

#include "base/bits.h"
#include "geometry/dvec3.h"
#include "shadow/kernel.h"

#include "simd/scalar.h"

#include "shadow/kernels/sweep.h"

heed_caster_sweeper* const heed_scalar_caster_sweeper = sweep_casters;

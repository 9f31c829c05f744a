#include "base/bits.h"
#include "geometry/dvec3.h"
#include "shadow/kernel.h"

#if defined(HEED_FOR_WASM)
#include "simd/wasm.h"

#include "shadow/kernels/sweep.h"

heed_caster_sweeper* const heed_wasm_caster_sweeper = sweep_casters;
#endif

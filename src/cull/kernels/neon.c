#include "cull/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_ARM)
#include "simd/neon.h"

#include "cull/kernels/body.h"
#include "cull/kernels/proof.h"

const heed_kernels heed_neon_kernels = KERNELS(HEED_KERNEL_NEON);
heed_prover* const heed_neon_prover = prove_states;
#endif

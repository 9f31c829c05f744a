#include "cull/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_X86)
#include "simd/sse2.h"

#include "cull/kernels/body.h"
#include "cull/kernels/proof.h"

const heed_kernels heed_sse2_kernels = KERNELS(HEED_KERNEL_SSE2);
heed_prover* const heed_sse2_prover = prove_states;
#endif

#include "cull/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_X86)
#include "simd/avx2.h"

#include "cull/kernels/body.h"
#include "cull/kernels/proof.h"

HEED_END_TARGET

const heed_kernels heed_avx2_kernels = KERNELS(HEED_KERNEL_AVX2);
heed_prover* const heed_avx2_prover = prove_states;
#endif

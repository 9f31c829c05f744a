#include "interest/kernel.h"

#if defined(HEED_FOR_X86)
#include "simd/avx2.h"

#include "interest/kernels/body.h"

HEED_END_TARGET

const heed_pair_kernels heed_avx2_pair_kernels = HEED_PAIR_KERNELS;
#endif

#include "interest/kernel.h"

#if defined(HEED_FOR_ARM)
#include "simd/neon.h"

#include "interest/kernels/body.h"

const heed_pair_kernels heed_neon_pair_kernels = HEED_PAIR_KERNELS;
#endif

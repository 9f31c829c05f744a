#include "interest/kernel.h"

#if defined(HEED_FOR_X86)
#include "simd/sse2.h"

#include "interest/kernels/body.h"

const heed_pair_kernels heed_sse2_pair_kernels = HEED_PAIR_KERNELS;
#endif

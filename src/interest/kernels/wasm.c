#include "interest/kernel.h"

#if defined(HEED_FOR_WASM)
#include "simd/wasm.h"

#include "interest/kernels/body.h"

const heed_pair_kernels heed_wasm_pair_kernels = HEED_PAIR_KERNELS;
#endif

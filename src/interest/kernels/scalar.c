#include "interest/kernel.h"

#include "simd/scalar.h"

#include "interest/kernels/body.h"

const heed_pair_kernels heed_scalar_pair_kernels = HEED_PAIR_KERNELS;

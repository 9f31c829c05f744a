#include "cull/kernel.h"
#include "geometry/dvec3.h"

#include "simd/scalar.h"

#include "cull/kernels/body.h"
#include "cull/kernels/proof.h"

const heed_kernels heed_scalar_kernels = KERNELS(HEED_KERNEL_SCALAR);
heed_prover* const heed_scalar_prover = prove_states;

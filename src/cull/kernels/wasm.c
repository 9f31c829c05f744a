#include "cull/kernel.h"
#include "geometry/dvec3.h"

#if defined(HEED_FOR_WASM)
#include "simd/wasm.h"

#include "cull/kernels/body.h"
#include "cull/kernels/proof.h"

const heed_kernels heed_wasm_kernels = KERNELS(HEED_KERNEL_WASM);
heed_prover* const heed_wasm_prover = prove_states;
#endif

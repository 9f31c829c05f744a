#include "harness/options.h"

#include "utility/host.h"

#include <strings.h>

static heed_kernel selected_kernel = HEED_KERNEL_BEST;
static const char* level_directory = DEFAULT_LEVEL_DIRECTORY;

void select_kernel(const char* name) {
    static const char* const names[] = {[HEED_KERNEL_BEST] = "best",    [HEED_KERNEL_SCALAR] = "scalar",
                                        [HEED_KERNEL_SSE2] = "sse2",    [HEED_KERNEL_AVX2] = "avx2",
                                        [HEED_KERNEL_NEON] = "neon",    [HEED_KERNEL_WASM] = "wasm",
                                        [HEED_KERNEL_AVX512] = "avx512"};
    for (heed_kernel kernel = HEED_KERNEL_BEST; kernel < sizeof names / sizeof names[0]; kernel++) {
        if (strcasecmp(name, names[kernel]) == 0 || strcasecmp(name, heed_kernel_name(kernel)) == 0) {
            if (!heed_kernel_is_supported(kernel)) {
                exit_with_message("--kernel: this CPU does not support %s", heed_kernel_name(kernel));
            }
            selected_kernel = kernel;
            return;
        }
    }
    exit_with_message("--kernel: unknown kernel %s; --help lists the names", name);
}

heed_kernel get_selected_kernel(void) {
    return selected_kernel;
}

void set_level_directory(const char* path) {
    level_directory = path;
}

const char* get_level_directory(void) {
    return level_directory;
}

// The command-line options that the suites read.
#pragma once

#include "heed/base.h"

/// Exits if no kernel has this `name`, or if this CPU does not support it.
void select_kernel(const char* name);

/// HEED_KERNEL_BEST unless another was chosen.
heed_kernel get_selected_kernel(void);

/// Retains `path`.
void set_level_directory(const char* path);

/// The directory to search for level-*.json.
const char* get_level_directory(void);

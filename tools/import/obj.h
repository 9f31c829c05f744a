// assimp skips an OBJ line that it does not understand. When that is a vertex, every later face gets the wrong ones.
#pragma once

#include "common/file.h"

bool is_obj(const input_file* file);

/// Moves indented lines to the margin, where assimp reads them, and rejects a vertex that it would still skip.
void prepare_obj(input_file* file);

// Reads the default scene of a glTF 2 file, as text or as GLB.
#pragma once

#include "common/file.h"
#include "import/model_builder.h"

/// Goes by the file's content. Returns false, and builds nothing, for any other format, glTF 1 included.
bool read_gltf(input_file* file, model_builder* builder);

// Loads what a glTF buffer's URI stands for.
#pragma once

#include "import/gltf_document.h"

/// Takes a data URI, or the name of a file beside the model. The caller frees the bytes, which are never null.
byte_span load_uri(const char* model_path, json_value uri);

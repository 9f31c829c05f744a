// The bytes of a glTF file's buffer views. A buffer is loaded only when geometry needs it.
#pragma once

#include "import/gltf_document.h"

/// The view that `reference` indexes, decoded if meshoptimizer compressed it. The document owns the bytes.
byte_span read_buffer_view(gltf_document* document, json_value reference);

/// Rejects `count` elements that would take more memory than the largest model file.
void check_decoded_size(json_value count, uint64_t size);

// Draco's decoder, which has only a C++ interface.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The caller frees the arrays.
typedef struct draco_mesh {
    /// Three to a vertex. Integers are not normalised.
    float* positions;
    uint32_t vertex_count;
    /// Three to a triangle. A point cloud has none.
    uint32_t* indices;
    uint32_t index_count;
    /// Why the data could not be decoded, or "".
    char error[192];
} draco_mesh;

/// `position_id` is the unique id of the attribute that holds the positions.
draco_mesh decode_draco(const uint8_t* bytes, size_t size, uint32_t position_id);

#ifdef __cplusplus
}
#endif

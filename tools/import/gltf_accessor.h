// Reads glTF accessors, whether strided, sparse or quantised.
#pragma once

#include "import/gltf_document.h"

/// The numbers of components in the types of accessor that are read.
typedef enum accessor_type {
    ACCESSOR_SCALAR = 1,
    ACCESSOR_VEC3 = 3,
    ACCESSOR_VEC4 = 4,
    ACCESSOR_MAT4 = 16
} accessor_type;

// Each takes the accessor's index as `reference`, and the caller frees what it returns.

uint32_t count_elements(const gltf_document* document, json_value reference);

/// Returns `type` floats for each of `count` elements.
float* read_floats(gltf_document* document, json_value reference, accessor_type type, uint32_t* count);

uint32_t* read_indices(gltf_document* document, json_value reference, uint32_t* count);

/// If the accessor is `normalized`, scales the values from the range of its integers to 0..1 or -1..1.
void normalize_floats(const gltf_document* document, json_value reference, float* values, size_t count);

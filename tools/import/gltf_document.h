// The JSON of a glTF 2 file, with its top-level arrays indexed.
#pragma once

#include "common/json.h"

typedef struct byte_span {
    uint8_t* bytes;
    size_t size;
} byte_span;

/// cJSON's arrays are linked lists, and glTF refers to everything by index.
typedef struct gltf_table {
    json_value array;
    cJSON** items;
    uint32_t count;
} gltf_table;

/// Its values point to one another, so it must not move.
typedef struct gltf_document {
    const char* path;
    json_value root;
    gltf_table accessors, buffers, views, materials, meshes, nodes, scenes, skins;
    /// A GLB's binary chunk, within the file's bytes. It is null if there is none.
    byte_span binary_chunk;
    /// By index, and null until they are needed. Only a compressed view has bytes of its own.
    byte_span *loaded_buffers, *decoded_views;
    /// The bytes of the file and of the buffers loaded so far, and the numbers that they have expanded to.
    uint64_t input_size, expanded_count;
    /// As in model_options.
    bool is_scenario_level;
    bool is_expansion_reported;
} gltf_document;

/// Returns false if the file is not glTF 2. Rejects one that requires an unsupported version or extension.
bool open_gltf(input_file* file, bool is_scenario_level, gltf_document* document);

void close_gltf(gltf_document* document);

/// Counts `count` numbers that `source` is about to expand to, and rejects a file that expands far beyond its size.
void gltf_count_expansion(gltf_document* document, json_value source, uint64_t count);

bool gltf_requires(const gltf_document* document, const char* extension);

/// As json_get_member, but a null counts as missing, and so does every member of a missing object.
json_value gltf_get_member(const json_value* object, const char* key);

/// The index that `reference` holds. Rejects one that is not in the table.
uint32_t gltf_read_index(const gltf_table* table, json_value reference);

json_value gltf_get_item(const gltf_table* table, uint32_t index);

/// A count, an offset or a length.
uint32_t gltf_read_size_or(json_value value, uint32_t fallback);

/// The object's name, or "".
const char* gltf_get_name(json_value object);

#include "import/gltf_document.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr int GLB_VERSION_OFFSET = 4;
constexpr int GLB_HEADER_SIZE = 12;
constexpr int GLB_CHUNK_HEADER_SIZE = 8;
/// Implicit zeros, shared accessors and instances let a few bytes stand for any amount of data. These bound the work.
constexpr uint64_t BASE_EXPANDED_COUNT = 1 << 20;
constexpr uint64_t EXPANDED_COUNT_PER_BYTE = 256;

// ---- Values ----

json_value gltf_get_member(const json_value* object, const char* key) {
    json_value member = json_exists(*object) ? json_get_member(object, key) : (json_value){nullptr, object, key};
    if (cJSON_IsNull(member.item)) {
        member.item = nullptr;
    }
    return member;
}

uint32_t gltf_read_index(const gltf_table* table, json_value reference) {
    return json_read_index(reference, table->count, table->array.name);
}

json_value gltf_get_item(const gltf_table* table, uint32_t index) {
    return (json_value){.item = table->items[index], .parent = &table->array};
}

uint32_t gltf_read_size_or(json_value value, uint32_t fallback) {
    return json_exists(value) ? json_read_integer(value, 0, UINT32_MAX) : fallback;
}

const char* gltf_get_name(json_value object) {
    const char* name = cJSON_GetStringValue(gltf_get_member(&object, "name").item);
    return name != nullptr ? name : "";
}

// ---- Limits ----

static void reject_unless_scenario_level(const gltf_document* document, json_value value, const char* cause) {
    if (!document->is_scenario_level) {
        json_reject(value, "%s", cause);
    }
    print_warning("%s: %s", document->path, cause);
}

void gltf_count_expansion(gltf_document* document, json_value source, uint64_t count) {
    document->expanded_count += count;
    uint64_t limit = BASE_EXPANDED_COUNT + EXPANDED_COUNT_PER_BYTE * document->input_size;
    if (document->expanded_count > limit && !document->is_expansion_reported) {
        document->is_expansion_reported = true;
        text_buffer cause = {};
        append_text(&cause,
                    "expected %" PRIu64 " bytes of input to expand to at most %" PRIu64 " numbers, got %" PRIu64
                    " or more",
                    document->input_size, limit, document->expanded_count);
        reject_unless_scenario_level(document, source, cause.text);
    }
}

/// A later minor `version` is compatible unless `minVersion` says otherwise.
static void check_version(const gltf_document* document) {
    json_value asset = gltf_get_member(&document->root, "asset"), version = gltf_get_member(&asset, "version");
    const char* number = cJSON_GetStringValue(version.item);
    JSON_EXPECT(number == nullptr || number[0] == '2', version, "2.x, or a file with the structure of glTF 1");

    json_value min_version = gltf_get_member(&asset, "minVersion");
    const char* min_number = cJSON_GetStringValue(min_version.item);
    // Some exporters write it as a JSON number.
    if ((min_number != nullptr ? strtod(min_number, nullptr) : cJSON_GetNumberValue(min_version.item)) > 2) {
        text_buffer cause = {};
        append_text(&cause, "expected a minVersion of at most 2.0, got %s", json_describe(min_version).text);
        reject_unless_scenario_level(document, min_version, cause.text);
    }
}

// ---- Extensions ----

/// Whether the extension is read, or cannot change where a mesh is.
static bool is_supported(const char* extension) {
    static const char* const patterns[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "KHR_draco_mesh_compression",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_visibility",
        "*_lights_*",
        "*_materials_*",
        "*_texture_*",
        "KHR_animation_pointer",
        "KHR_node_hoverability",
        "KHR_node_selectability",
        "KHR_techniques_webgl",
        "KHR_xmp*",
    };
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (fnmatch(patterns[i], extension, 0) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extensions(json_value required) {
    for (json_value extension = json_get_first(&required); json_exists(extension);
         extension = json_get_next(extension)) {
        JSON_EXPECT(is_supported(json_read_string(extension)), extension,
                    "a supported extension (export the model without this one)");
    }
}

bool gltf_requires(const gltf_document* document, const char* extension) {
    json_value required = gltf_get_member(&document->root, "extensionsRequired");
    json_value name = json_get_first(&required);
    while (json_exists(name) && strcmp(json_read_string(name), extension) != 0) {
        name = json_get_next(name);
    }
    return json_exists(name);
}

// ---- The file ----

static void require_file_size(const input_file* file, size_t min_size) {
    if (file->size < min_size) {
        reject_input("%s: expected at least %zu bytes, got %zu; is the file truncated?", file->path, min_size,
                     file->size);
    }
}

static uint32_t read_uint32(const input_file* file, size_t offset) {
    uint32_t word;
    require_file_size(file, offset + sizeof word);
    memcpy(&word, file->bytes + offset, sizeof word);
    return word;
}

static byte_span read_chunk(const input_file* file, size_t offset) {
    size_t size = read_uint32(file, offset);
    require_file_size(file, offset + GLB_CHUNK_HEADER_SIZE + size);
    return (byte_span){(uint8_t*)file->bytes + offset + GLB_CHUNK_HEADER_SIZE, size};
}

static void parse_glb(const input_file* file, gltf_document* document) {
    size_t start = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE, size = read_chunk(file, GLB_HEADER_SIZE).size;
    // Some exporters pad the chunk with zeros instead of spaces, and some leave the padding out of its size.
    document->root = json_parse(file, start, strnlen(file->bytes + start, size));
    for (size_t next = start + size; next < start + size + 4 && next + GLB_CHUNK_HEADER_SIZE <= file->size; next++) {
        if (memcmp(file->bytes + next + 4, "BIN", 4) == 0) {
            document->binary_chunk = read_chunk(file, next);
        }
    }
}

static void index_table(const json_value* root, const char* key, gltf_table* table) {
    table->array = gltf_get_member(root, key);
    table->items = allocate(json_get_length(table->array), sizeof(cJSON*));
    for (json_value item = json_get_first(&table->array); json_exists(item); item = json_get_next(item)) {
        table->items[table->count++] = item.item;
    }
}

bool open_gltf(input_file* file, bool is_scenario_level, gltf_document* document) {
    *document = (gltf_document){.path = file->path, .input_size = file->size, .is_scenario_level = is_scenario_level};
    if (strncmp(file->bytes, "glTF", 4) == 0) {
        if (read_uint32(file, GLB_VERSION_OFFSET) == 1) {
            return false;
        }
        parse_glb(file, document);
    } else if (starts_json_object(file) || strcasecmp(get_extension(file->path), ".gltf") == 0) {
        trim_trailing_zeros(file);
        require_text(file);
        document->root = json_parse(file, 0, file->size);
    } else {
        return false;
    }
    const json_value* root = &document->root;
    // glTF 1 need not state its version, but it keeps its meshes in an object.
    if (cJSON_IsObject(gltf_get_member(root, "meshes").item)) {
        cJSON_Delete(root->item);
        return false;
    }
    check_version(document);
    check_extensions(gltf_get_member(root, "extensionsRequired"));

    index_table(root, "accessors", &document->accessors);
    index_table(root, "buffers", &document->buffers);
    index_table(root, "bufferViews", &document->views);
    index_table(root, "materials", &document->materials);
    index_table(root, "meshes", &document->meshes);
    index_table(root, "nodes", &document->nodes);
    index_table(root, "scenes", &document->scenes);
    index_table(root, "skins", &document->skins);
    document->loaded_buffers = allocate(document->buffers.count, sizeof(byte_span));
    document->decoded_views = allocate(document->views.count, sizeof(byte_span));
    return true;
}

static void free_spans(byte_span* spans, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        free(spans[i].bytes);
    }
    free(spans);
}

void close_gltf(gltf_document* document) {
    free_spans(document->loaded_buffers, document->buffers.count);
    free_spans(document->decoded_views, document->views.count);
    free(document->accessors.items);
    free(document->buffers.items);
    free(document->views.items);
    free(document->materials.items);
    free(document->meshes.items);
    free(document->nodes.items);
    free(document->scenes.items);
    free(document->skins.items);
    cJSON_Delete(document->root.item);
}

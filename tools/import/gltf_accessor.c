#include "import/gltf_accessor.h"

#include "import/gltf_view.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are read as they are stored");

typedef enum component_code {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
} component_code;

typedef struct component_type {
    component_code code;
    uint32_t size;
    /// What a normalised 1 is stored as.
    float unit;
} component_type;

/// An accessor's components, without gaps and with its sparse values in place.
typedef struct packed_accessor {
    uint8_t* bytes;
    uint32_t count;
    component_type type;
} packed_accessor;

static component_type read_component_type(const json_value* owner) {
    static const component_type types[] = {
        {COMPONENT_INT8, 1, INT8_MAX},     {COMPONENT_UINT8, 1, UINT8_MAX},          {COMPONENT_INT16, 2, INT16_MAX},
        {COMPONENT_UINT16, 2, UINT16_MAX}, {COMPONENT_UINT32, 4, (float)UINT32_MAX}, {COMPONENT_FLOAT, 4, 1},
    };
    json_value value = gltf_get_member(owner, "componentType");
    double code = cJSON_GetNumberValue(value.item);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (types[i].code == code) {
            return types[i];
        }
    }
    json_reject_unexpected(value, "5120, 5121, 5122, 5123, 5125 or 5126");
}

/// A double holds every type exactly.
static double read_component(const uint8_t* bytes, component_type type, size_t index) {
    union {
        int8_t int8;
        int16_t int16;
        uint32_t unsigned_integer;
        float real;
    } value = {.unsigned_integer = 0};
    memcpy(&value, bytes + index * type.size, type.size);
    switch (type.code) {
    case COMPONENT_INT8:
        return value.int8;
    case COMPONENT_INT16:
        return value.int16;
    case COMPONENT_FLOAT:
        return value.real;
    default:
        return value.unsigned_integer;
    }
}

/// The first of `count` elements in the view that `owner` names, which is rejected unless it holds them all.
static const uint8_t* find_elements(gltf_document* document, const json_value* owner, uint32_t count, size_t size,
                                    size_t stride) {
    byte_span view = read_buffer_view(document, gltf_get_member(owner, "bufferView"));
    size_t offset = gltf_read_size_or(gltf_get_member(owner, "byteOffset"), 0);
    uint64_t end = offset + (count > 0 ? (uint64_t)(count - 1) * stride + size : 0);
    if (end > view.size) {
        json_reject(*owner, "expected data within the %zu bytes of its buffer view, got an end offset of %" PRIu64,
                    view.size, end);
    }
    return view.bytes + offset;
}

static void apply_sparse_values(gltf_document* document, const json_value* sparse, packed_accessor* packed,
                                size_t size) {
    uint32_t count = json_read_integer(gltf_get_member(sparse, "count"), 0, packed->count);
    json_value indices = gltf_get_member(sparse, "indices"), values = gltf_get_member(sparse, "values");
    component_type index_type = read_component_type(&indices);
    const uint8_t* index_bytes = find_elements(document, &indices, count, index_type.size, index_type.size);
    const uint8_t* value_bytes = find_elements(document, &values, count, size, size);
    for (uint32_t i = 0; i < count; i++) {
        double index = read_component(index_bytes, index_type, i);
        if (!(index >= 0 && index < packed->count)) {
            json_reject(indices, "expected indices from 0 to %u, got %.10g at element %u", packed->count - 1, index, i);
        }
        memcpy(packed->bytes + (size_t)index * size, value_bytes + i * size, size);
    }
}

static json_value find_accessor(const gltf_document* document, json_value reference) {
    return gltf_get_item(&document->accessors, gltf_read_index(&document->accessors, reference));
}

uint32_t count_elements(const gltf_document* document, json_value reference) {
    json_value accessor = find_accessor(document, reference);
    return json_read_integer(gltf_get_member(&accessor, "count"), 0, UINT32_MAX);
}

static packed_accessor pack_accessor(gltf_document* document, json_value reference, accessor_type type) {
    static const char* const type_names[] = {
        [ACCESSOR_SCALAR] = "SCALAR", [ACCESSOR_VEC3] = "VEC3", [ACCESSOR_VEC4] = "VEC4", [ACCESSOR_MAT4] = "MAT4"};
    json_value accessor = find_accessor(document, reference);
    json_read_choice(gltf_get_member(&accessor, "type"), NAMES(type_names[type]));
    packed_accessor packed = {.count = count_elements(document, reference), .type = read_component_type(&accessor)};
    size_t size = (size_t)type * packed.type.size;
    check_decoded_size(gltf_get_member(&accessor, "count"), (uint64_t)packed.count * type * sizeof(float));

    const uint8_t* source = nullptr;
    size_t stride = 0;
    json_value view_reference = gltf_get_member(&accessor, "bufferView");
    if (json_exists(view_reference)) {
        json_value view = gltf_get_item(&document->views, gltf_read_index(&document->views, view_reference));
        stride = gltf_read_size_or(gltf_get_member(&view, "byteStride"), 0);
        stride = stride > 0 ? stride : size;
        source = find_elements(document, &accessor, packed.count, size, stride);
    }
    gltf_count_expansion(document, gltf_get_member(&accessor, "count"), (uint64_t)packed.count * type);

    // Without a view, the elements start as zeros.
    packed.bytes = allocate(packed.count, size);
    for (size_t i = 0; source != nullptr && i < packed.count; i++) {
        memcpy(packed.bytes + i * size, source + i * stride, size);
    }
    json_value sparse = gltf_get_member(&accessor, "sparse");
    if (json_exists(sparse)) {
        apply_sparse_values(document, &sparse, &packed, size);
    }
    return packed;
}

void normalize_floats(const gltf_document* document, json_value reference, float* values, size_t count) {
    json_value accessor = find_accessor(document, reference);
    component_type type = read_component_type(&accessor);
    if (type.code != COMPONENT_FLOAT && json_read_bool_or(gltf_get_member(&accessor, "normalized"), false)) {
        for (size_t i = 0; i < count; i++) {
            values[i] = fmaxf(values[i] / type.unit, -1);
        }
    }
}

float* read_floats(gltf_document* document, json_value reference, accessor_type type, uint32_t* count) {
    packed_accessor packed = pack_accessor(document, reference, type);
    size_t value_count = (size_t)packed.count * type;
    float* values = allocate(value_count, sizeof *values);
    for (size_t i = 0; i < value_count; i++) {
        values[i] = (float)read_component(packed.bytes, packed.type, i);
    }
    free(packed.bytes);
    normalize_floats(document, reference, values, value_count);
    *count = packed.count;
    return values;
}

uint32_t* read_indices(gltf_document* document, json_value reference, uint32_t* count) {
    packed_accessor packed = pack_accessor(document, reference, ACCESSOR_SCALAR);
    if (packed.type.code == COMPONENT_FLOAT) {
        json_reject(reference, "expected an accessor of integers, got %s, an accessor of floats",
                    json_describe(reference).text);
    }
    // Some exporters give indices a signed type, but no index is negative.
    packed.type.code = COMPONENT_UINT32;
    uint32_t* indices = allocate(packed.count, sizeof *indices);
    for (uint32_t i = 0; i < packed.count; i++) {
        indices[i] = (uint32_t)read_component(packed.bytes, packed.type, i);
    }
    free(packed.bytes);
    *count = packed.count;
    return indices;
}

#include "import/gltf_view.h"

#include "import/gltf_uri.h"
#include "import/model_builder.h"

#include <meshoptimizer.h>

constexpr int MAX_MESHOPT_STRIDE = 256;
/// What meshoptimizer's decoders return for a header or a version that they do not know.
#define MESHOPT_UNKNOWN_HEADER (-1)

typedef enum meshopt_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
} meshopt_mode;

typedef enum meshopt_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
} meshopt_filter;

void check_decoded_size(json_value count, uint64_t size) {
    if (size > (uint64_t)MAX_MODEL_SIZE_IN_MIB << 20) {
        json_reject_unexpected(count, "a count whose data fits in %d MiB", MAX_MODEL_SIZE_IN_MIB);
    }
}

static byte_span read_buffer(gltf_document* document, json_value reference) {
    uint32_t index = gltf_read_index(&document->buffers, reference);
    json_value buffer = gltf_get_item(&document->buffers, index), uri = gltf_get_member(&buffer, "uri");
    if (!json_exists(uri) && document->binary_chunk.bytes != nullptr) {
        JSON_EXPECT(index == 0, uri, "a URI, since only buffer 0 can be the GLB's binary chunk");
        return document->binary_chunk;
    }
    if (document->loaded_buffers[index].bytes == nullptr) {
        document->loaded_buffers[index] = load_uri(document->path, uri);
        document->input_size += document->loaded_buffers[index].size;
    }
    return document->loaded_buffers[index];
}

/// `range` is a view, or its meshopt extension. Without a length, it runs to the end of the buffer.
static byte_span read_range(gltf_document* document, const json_value* range) {
    byte_span buffer = read_buffer(document, gltf_get_member(range, "buffer"));
    size_t offset = gltf_read_size_or(gltf_get_member(range, "byteOffset"), 0);
    size_t size = gltf_read_size_or(gltf_get_member(range, "byteLength"),
                                    offset < buffer.size ? (uint32_t)(buffer.size - offset) : 0);
    if (offset + size > buffer.size) {
        json_reject(
            *range,
            "expected data within the %zu bytes of its buffer, got an end offset of %zu; is the file truncated?",
            buffer.size, offset + size);
    }
    return (byte_span){buffer.bytes + offset, size};
}

// ---- Compression ----
// meshoptimizer checks the compressed bytes, but only asserts that the counts and strides suit the mode and filter.

static void apply_filter(json_value name, json_value stride_value, byte_span data, size_t count, size_t stride) {
    switch (json_read_choice(name, NAMES("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"))) {
    case FILTER_OCTAHEDRAL:
        JSON_EXPECT(stride == 4 || stride == 8, stride_value, "4 or 8 with filter OCTAHEDRAL");
        meshopt_decodeFilterOct(data.bytes, count, stride);
        break;
    case FILTER_QUATERNION:
        JSON_EXPECT(stride == 8, stride_value, "8 with filter QUATERNION");
        meshopt_decodeFilterQuat(data.bytes, count, stride);
        break;
    case FILTER_EXPONENTIAL:
        JSON_EXPECT(stride % 4 == 0, stride_value, "a multiple of 4 with filter EXPONENTIAL");
        meshopt_decodeFilterExp(data.bytes, count, stride);
        break;
    default:
        break;
    }
}

static byte_span decode_view(gltf_document* document, const json_value* compression) {
    json_value count_value = gltf_get_member(compression, "count"),
               stride_value = gltf_get_member(compression, "byteStride");
    size_t count = json_read_integer(count_value, 1, UINT32_MAX),
           stride = json_read_integer(stride_value, 1, MAX_MESHOPT_STRIDE);
    check_decoded_size(count_value, (uint64_t)count * stride);
    meshopt_mode mode =
        json_read_choice(gltf_get_member(compression, "mode"), NAMES("ATTRIBUTES", "TRIANGLES", "INDICES"));
    if (mode == MODE_ATTRIBUTES) {
        JSON_EXPECT(stride % 4 == 0, stride_value, "a multiple of 4 in mode ATTRIBUTES");
    } else {
        JSON_EXPECT(stride == 2 || stride == 4, stride_value, "2 or 4 for indices");
        JSON_EXPECT(mode == MODE_INDICES || count % 3 == 0, count_value, "a multiple of 3 in mode TRIANGLES");
    }

    static int (*const decoders[])(void*, size_t, size_t, const unsigned char*, size_t) = {
        [MODE_ATTRIBUTES] = meshopt_decodeVertexBuffer,
        [MODE_TRIANGLES] = meshopt_decodeIndexBuffer,
        [MODE_INDICES] = meshopt_decodeIndexSequence,
    };
    byte_span source = read_range(document, compression);
    gltf_count_expansion(document, count_value, count * stride / sizeof(float));
    byte_span decoded = {allocate(count, stride), count * stride};
    int error = decoders[mode](decoded.bytes, count, stride, source.bytes, source.size);
    if (error == MESHOPT_UNKNOWN_HEADER) {
        json_reject(*compression,
                    "expected a header that the installed meshoptimizer supports, got 0x%02x; export with "
                    "EXT_meshopt_compression or none",
                    source.size > 0 ? source.bytes[0] : 0);
    }
    if (error != 0) {
        json_reject(*compression, "expected %zu compressed elements, got %zu bytes that fail to decode (error %d)",
                    count, source.size, error);
    }
    json_value filter = gltf_get_member(compression, "filter");
    if (json_exists(filter)) {
        apply_filter(filter, stride_value, decoded, count, stride);
    }
    return decoded;
}

byte_span read_buffer_view(gltf_document* document, json_value reference) {
    uint32_t index = gltf_read_index(&document->views, reference);
    json_value view = gltf_get_item(&document->views, index), extensions = gltf_get_member(&view, "extensions");
    // The KHR form may be too new to decode, so its uncompressed fallback is read if the file has one.
    bool needs_khr = gltf_requires(document, "KHR_meshopt_compression");
    json_value compression = gltf_get_member(&extensions, "EXT_meshopt_compression");
    if (!json_exists(compression) && needs_khr) {
        compression = gltf_get_member(&extensions, "KHR_meshopt_compression");
    }
    if (!json_exists(compression)) {
        return read_range(document, &view);
    }
    if (document->decoded_views[index].bytes == nullptr) {
        document->decoded_views[index] = decode_view(document, &compression);
    }
    return document->decoded_views[index];
}

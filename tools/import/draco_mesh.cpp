#include "import/draco_mesh.h"

#include "common/program.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <format>
#include <stdexcept>

namespace {

void copy_positions(const draco::PointCloud& cloud, uint32_t position_id, draco_mesh& result) {
    const draco::PointAttribute* attribute = cloud.GetAttributeByUniqueId(position_id);
    if (attribute == nullptr || attribute->num_components() != 3) {
        throw std::runtime_error(std::format("expected a 3-component attribute with id {}, got {} components",
                                             position_id, attribute != nullptr ? int{attribute->num_components()} : 0));
    }
    // glTF's accessor says whether to normalise, so the flag is cleared in a copy that shares the values.
    draco::GeometryAttribute values = *attribute;
    values.set_normalized(false);
    result.vertex_count = cloud.num_points();
    result.positions = static_cast<float*>(allocate(result.vertex_count, 3 * sizeof(float)));
    for (uint32_t i = 0; i < result.vertex_count; i++) {
        draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex(i));
        if (index.value() >= attribute->size() || !values.ConvertValue(index, 3, result.positions + size_t{3} * i)) {
            throw std::runtime_error(std::format("expected a position for vertex {}, got index {} of {} values", i,
                                                 index.value(), attribute->size()));
        }
    }
}

void copy_indices(const draco::Mesh& mesh, draco_mesh& result) {
    result.indices = static_cast<uint32_t*>(allocate(mesh.num_faces(), 3 * sizeof(uint32_t)));
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (draco::PointIndex corner : mesh.face(face)) {
            result.indices[result.index_count++] = corner.value();
        }
    }
}

} // namespace

draco_mesh decode_draco(const uint8_t* bytes, size_t size, uint32_t position_id) {
    draco_mesh result{};
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char*>(bytes), size);
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (!decoded.ok()) {
            throw std::runtime_error("Draco reports \"" + decoded.status().error_msg_string() + "\"");
        }
        copy_positions(*decoded.value(), position_id, result);
        if (const auto* mesh = dynamic_cast<const draco::Mesh*>(decoded.value().get())) {
            copy_indices(*mesh, result);
        }
    } catch (const std::exception& error) {
        std::snprintf(result.error, sizeof result.error, "%s", error.what());
    }
    return result;
}

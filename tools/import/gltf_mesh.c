#include "import/gltf_mesh.h"

#include "import/draco_mesh.h"
#include "import/gltf_accessor.h"
#include "import/gltf_view.h"

#include <stdlib.h>
#include <string.h>

/// The lower modes are points and lines.
typedef enum primitive_mode {
    MODE_TRIANGLES = 4,
    MODE_STRIP,
    MODE_FAN
} primitive_mode;

/// The vertices in the order in which they are drawn.
typedef struct index_list {
    uint32_t* indices;
    uint32_t count;
    primitive_mode mode;
} index_list;

// ---- Materials ----
// A member of the wrong type counts as missing, since a flaw in the shading is no reason to reject a level.

static const cJSON* get_member(const cJSON* object, const char* key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool has_alpha(const cJSON* color) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(color, 3)) < 1;
}

static bool has_transmission(const cJSON* extension, double default_factor) {
    const cJSON* factor = get_member(extension, "transmissionFactor");
    return cJSON_IsObject(extension) && (cJSON_IsNumber(factor) ? factor->valuedouble : default_factor) > 0;
}

static bool is_transparent(const cJSON* material) {
    const char* alpha_mode = cJSON_GetStringValue(get_member(material, "alphaMode"));
    const cJSON* extensions = get_member(material, "extensions");
    return (alpha_mode != nullptr && strcmp(alpha_mode, "OPAQUE") != 0) ||
           has_alpha(get_member(get_member(material, "pbrMetallicRoughness"), "baseColorFactor")) ||
           has_alpha(get_member(get_member(extensions, "KHR_materials_pbrSpecularGlossiness"), "diffuseFactor")) ||
           has_transmission(get_member(extensions, "KHR_materials_transmission"), 0) ||
           has_transmission(get_member(extensions, "ADOBE_materials_thin_transparency"), 1);
}

static void read_material(const gltf_table* materials, json_value reference, model_mesh* mesh) {
    mesh->material = json_exists(reference) ? gltf_read_index(materials, reference) : materials->count;
    const cJSON* material = json_exists(reference) ? materials->items[mesh->material] : nullptr;
    mesh->is_opaque = !is_transparent(material);
    mesh->geometry.is_two_sided = cJSON_IsTrue(get_member(material, "doubleSided"));
}

// ---- Geometry ----

static void read_uncompressed_geometry(gltf_document* document, json_value position, json_value indices,
                                       occluder_mesh* geometry, index_list* list) {
    geometry->vertices = (heed_vec3*)read_floats(document, position, ACCESSOR_VEC3, &geometry->vertex_count);
    if (json_exists(indices)) {
        list->indices = read_indices(document, indices, &list->count);
        return;
    }
    list->indices = allocate(geometry->vertex_count, sizeof *list->indices);
    for (; list->count < geometry->vertex_count; list->count++) {
        list->indices[list->count] = list->count;
    }
}

static void read_draco_geometry(gltf_document* document, json_value position, const json_value* draco,
                                occluder_mesh* geometry, index_list* list) {
    json_value ids = gltf_get_member(draco, "attributes");
    uint32_t position_id = json_read_integer(gltf_get_member(&ids, "POSITION"), 0, UINT32_MAX);
    byte_span data = read_buffer_view(document, gltf_get_member(draco, "bufferView"));
    draco_mesh decoded = decode_draco(data.bytes, data.size, position_id);
    if (decoded.error[0] != 0) {
        json_reject(*draco, "expected a Draco mesh, got %zu bytes that fail to decode: %s", data.size, decoded.error);
    }
    gltf_count_expansion(document, *draco, (uint64_t)3 * decoded.vertex_count + decoded.index_count);
    normalize_floats(document, position, decoded.positions, (size_t)3 * decoded.vertex_count);
    geometry->vertices = (heed_vec3*)decoded.positions;
    geometry->vertex_count = decoded.vertex_count;
    // Draco gives separate triangles even for a strip.
    *list =
        (index_list){decoded.indices, decoded.index_count, list->mode > MODE_TRIANGLES ? MODE_TRIANGLES : list->mode};
}

static uint32_t count_triangles(index_list list) {
    if (list.mode < MODE_TRIANGLES || list.count < 3) {
        return 0;
    }
    return list.mode == MODE_TRIANGLES ? list.count / 3 : list.count - 2;
}

static void assemble_triangles(index_list list, gltf_primitive* primitive) {
    occluder_mesh* geometry = &primitive->mesh.geometry;
    uint32_t count = count_triangles(list);
    geometry->indices = allocate(count, 3 * sizeof *geometry->indices);
    for (size_t i = 0; i < count; i++) {
        uint32_t* corners = geometry->indices + (size_t)3 * geometry->triangle_count;
        memcpy(corners, list.indices + (list.mode == MODE_TRIANGLES ? 3 * i : i), 3 * sizeof *corners);
        if (list.mode == MODE_FAN) {
            corners[0] = list.indices[0];
        } else if (list.mode == MODE_STRIP && i % 2 == 1) { // Every other triangle would face backwards.
            corners[0] = list.indices[i + 1];
            corners[1] = list.indices[i];
        }
        uint32_t limit = geometry->vertex_count;
        if (corners[0] < limit && corners[1] < limit && corners[2] < limit) {
            geometry->triangle_count++;
        } else {
            primitive->invalid_triangle_count++;
        }
    }
}

static heed_box enclose_target(gltf_document* document, const model_builder* builder, json_value position,
                               const model_mesh* mesh) {
    uint32_t count;
    heed_vec3* displacements = (heed_vec3*)read_floats(document, position, ACCESSOR_VEC3, &count);
    // A displacement is rounded when it is added to its vertex.
    for (uint32_t i = 0; i < count && i < mesh->geometry.vertex_count; i++) {
        heed_vec3 v = mesh->geometry.vertices[i], displacement = displacements[i];
        displacements[i] =
            (heed_vec3){v.x + displacement.x - v.x, v.y + displacement.y - v.y, v.z + displacement.z - v.z};
    }
    heed_box box = count > 0 ? enclose_vertices(builder, mesh->name, displacements, count) : (heed_box){};
    free(displacements);
    return box;
}

static void read_targets(gltf_document* document, const model_builder* builder, json_value targets,
                         gltf_primitive* primitive) {
    primitive->displacement_bounds = allocate(json_get_length(targets), sizeof *primitive->displacement_bounds);
    for (json_value target = json_get_first(&targets); json_exists(target); target = json_get_next(target)) {
        json_value position = gltf_get_member(&target, "POSITION");
        if (json_exists(position)) {
            primitive->displacement_bounds[primitive->target_count] =
                enclose_target(document, builder, position, &primitive->mesh);
        }
        primitive->target_count++;
    }
}

static gltf_primitive read_primitive(gltf_document* document, const model_builder* builder, const json_value* source,
                                     const char* name) {
    gltf_primitive primitive = {.mesh = {.name = name}};
    occluder_mesh* geometry = &primitive.mesh.geometry;
    json_value attributes = gltf_get_member(source, "attributes"), position = gltf_get_member(&attributes, "POSITION");
    json_value extensions = gltf_get_member(source, "extensions"), mode = gltf_get_member(source, "mode");
    json_value draco = gltf_get_member(&extensions, "KHR_draco_mesh_compression");
    index_list list = {.mode = json_exists(mode) ? json_read_integer(mode, 0, MODE_FAN) : MODE_TRIANGLES};
    if (json_exists(draco)) {
        read_draco_geometry(document, position, &draco, geometry, &list);
        if (geometry->vertex_count == 0) {
            json_reject(draco, "expected at least 1 vertex, got 0");
        }
    } else {
        read_uncompressed_geometry(document, position, gltf_get_member(source, "indices"), geometry, &list);
    }
    geometry->box = enclose_vertices(builder, name, geometry->vertices, geometry->vertex_count);
    assemble_triangles(list, &primitive);
    free(list.indices);

    read_targets(document, builder, gltf_get_member(source, "targets"), &primitive);
    read_material(&document->materials, gltf_get_member(source, "material"), &primitive.mesh);
    primitive.has_joints = json_exists(gltf_get_member(&attributes, "JOINTS_0"));
    return primitive;
}

gltf_mesh read_gltf_mesh(gltf_document* document, const model_builder* builder, json_value source) {
    json_value primitives = gltf_get_member(&source, "primitives");
    gltf_mesh mesh = {.primitives = allocate(json_get_length(primitives), sizeof *mesh.primitives)};
    for (json_value primitive = json_get_first(&primitives); json_exists(primitive);
         primitive = json_get_next(primitive)) {
        json_value attributes = gltf_get_member(&primitive, "attributes"),
                   position = gltf_get_member(&attributes, "POSITION");
        if (json_exists(position) && count_elements(document, position) > 0) {
            mesh.primitives[mesh.primitive_count++] =
                read_primitive(document, builder, &primitive, gltf_get_name(source));
        }
    }
    return mesh;
}

void free_gltf_mesh(gltf_mesh* mesh) {
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        free_model_mesh(&mesh->primitives[i].mesh);
        free(mesh->primitives[i].displacement_bounds);
    }
    free(mesh->primitives);
}

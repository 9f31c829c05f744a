#include "import/gltf.h"

#include "import/gltf_accessor.h"
#include "import/gltf_mesh.h"

#include <stdlib.h>
#include <string.h>

constexpr uint32_t NO_PARENT = UINT32_MAX;

typedef struct gltf_node {
    uint32_t parent;
    /// Only joints and their ancestors need one, and a skin may be reached before they are.
    bool has_world_transform;
    heed_mat4 to_world;
} gltf_node;

typedef struct gltf_skin {
    /// For each joint, from the mesh's space to the world. Null until the skin is read.
    heed_mat4* poses;
    uint32_t joint_count;
} gltf_skin;

/// The arrays use the file's indices.
typedef struct gltf_reader {
    gltf_document document;
    model_builder* builder;
    gltf_node* nodes;
    gltf_mesh* meshes;
    gltf_skin* skins;
} gltf_reader;

// ---- Transforms ----

/// Scales, rotates by a quaternion and then translates.
static heed_mat4 compose_transform(const float translation[3], const float rotation[4], const float scale[3]) {
    float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const float axes[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)},
    };
    heed_mat4 matrix = IDENTITY_MATRIX;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++) {
            matrix.m[4 * axis + i] = axes[axis][i] * scale[axis];
        }
        matrix.m[12 + axis] = translation[axis];
    }
    return matrix;
}

static bool read_optional_floats(json_value array, float* numbers, uint32_t count) {
    // Some exporters write an empty array for a default.
    bool is_given = json_get_length(array) > 0;
    if (is_given) {
        json_read_floats(array, numbers, count);
    }
    return is_given;
}

static heed_mat4 read_local_transform(const json_value* node) {
    heed_mat4 matrix;
    if (read_optional_floats(gltf_get_member(node, "matrix"), matrix.m, 16)) {
        return matrix;
    }
    float translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    read_optional_floats(gltf_get_member(node, "translation"), translation, 3);
    read_optional_floats(gltf_get_member(node, "rotation"), rotation, 4);
    read_optional_floats(gltf_get_member(node, "scale"), scale, 3);
    return compose_transform(translation, rotation, scale);
}

static const heed_mat4* find_world_transform(gltf_reader* reader, uint32_t index, int depth) {
    gltf_node* node = &reader->nodes[index];
    if (!node->has_world_transform) {
        check_node_depth(reader->builder, depth);
        json_value source = gltf_get_item(&reader->document.nodes, index);
        node->to_world = read_local_transform(&source);
        if (node->parent != NO_PARENT) {
            node->to_world = heed_mat4_multiply(&node->to_world, find_world_transform(reader, node->parent, depth + 1));
        }
        node->has_world_transform = true;
    }
    return &node->to_world;
}

// ---- Instances ----

/// Returns null if the instances lack the attribute.
static float* read_instance_attribute(gltf_document* document, json_value reference, accessor_type type,
                                      uint32_t instance_count) {
    if (!json_exists(reference)) {
        return nullptr;
    }
    uint32_t element_count = count_elements(document, reference);
    if (element_count != instance_count) {
        json_reject(reference, "expected an accessor of %u elements, as the first attribute has, got one of %u",
                    instance_count, element_count);
    }
    return read_floats(document, reference, type, &instance_count);
}

/// The transforms within the node. A node without EXT_mesh_gpu_instancing has one, the identity. The caller frees them.
static heed_mat4* read_instances(gltf_reader* reader, const json_value* node, uint32_t primitive_count,
                                 uint32_t* count) {
    gltf_document* document = &reader->document;
    json_value extensions = gltf_get_member(node, "extensions");
    json_value instancing = gltf_get_member(&extensions, "EXT_mesh_gpu_instancing");
    json_value attributes = gltf_get_member(&instancing, "attributes");
    // Any attribute gives the count, even one that is the game's own.
    cJSON* first = cJSON_IsObject(attributes.item) ? attributes.item->child : nullptr;
    *count = first != nullptr ? count_elements(document, gltf_get_member(&attributes, first->string)) : 1;
    check_object_limit(reader->builder, (uint64_t)*count * primitive_count);

    float* translations =
        read_instance_attribute(document, gltf_get_member(&attributes, "TRANSLATION"), ACCESSOR_VEC3, *count);
    float* rotations =
        read_instance_attribute(document, gltf_get_member(&attributes, "ROTATION"), ACCESSOR_VEC4, *count);
    float* scales = read_instance_attribute(document, gltf_get_member(&attributes, "SCALE"), ACCESSOR_VEC3, *count);
    // Each object has a matrix.
    gltf_count_expansion(document, *node, (uint64_t)*count * primitive_count * ACCESSOR_MAT4);
    heed_mat4* instances = allocate(*count, sizeof *instances);
    for (size_t i = 0; i < *count; i++) {
        instances[i] = compose_transform(translations != nullptr ? translations + 3 * i : (const float[]){0, 0, 0},
                                         rotations != nullptr ? rotations + 4 * i : (const float[]){0, 0, 0, 1},
                                         scales != nullptr ? scales + 3 * i : (const float[]){1, 1, 1});
    }
    free(translations);
    free(rotations);
    free(scales);
    return instances;
}

// ---- Morphs and skins ----

static heed_box enclose_morphs(const gltf_primitive* primitive, json_value weights) {
    heed_box box = primitive->mesh.geometry.box;
    json_value weight = json_get_first(&weights);
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        box = expand_by_morph_target(box, primitive->displacement_bounds[i],
                                     json_exists(weight) ? json_read_float(weight) : 0);
        weight = json_exists(weight) ? json_get_next(weight) : weight;
    }
    return box;
}

static gltf_skin read_skin(gltf_reader* reader, json_value source) {
    json_value joints = gltf_get_member(&source, "joints"),
               inverse_binds = gltf_get_member(&source, "inverseBindMatrices");
    uint32_t count = json_get_length(joints), bind_count = 0;
    float* binds = nullptr;
    if (json_exists(inverse_binds)) {
        binds = read_floats(&reader->document, inverse_binds, ACCESSOR_MAT4, &bind_count);
        if (bind_count < count) {
            json_reject(inverse_binds, "expected at least %u matrices (one per joint), got %u", count, bind_count);
        }
    }
    gltf_skin skin = {.poses = allocate(count, sizeof *skin.poses)};
    for (json_value joint = json_get_first(&joints); json_exists(joint); joint = json_get_next(joint)) {
        heed_mat4 bind = IDENTITY_MATRIX;
        if (binds != nullptr) {
            memcpy(&bind, binds + (size_t)ACCESSOR_MAT4 * skin.joint_count, sizeof bind);
        }
        const heed_mat4* to_world = find_world_transform(reader, gltf_read_index(&reader->document.nodes, joint), 1);
        skin.poses[skin.joint_count++] = heed_mat4_multiply(&bind, to_world);
    }
    free(binds);
    return skin;
}

/// A node without a skin gets one without joints.
static gltf_skin find_skin(gltf_reader* reader, json_value reference) {
    if (!json_exists(reference)) {
        return (gltf_skin){};
    }
    uint32_t index = gltf_read_index(&reader->document.skins, reference);
    if (reader->skins[index].poses == nullptr) {
        reader->skins[index] = read_skin(reader, gltf_get_item(&reader->document.skins, index));
    }
    return reader->skins[index];
}

/// A skinned vertex ignores its own node, and lies between the positions where each of its joints would put it.
/// Engines disagree about a skin on a primitive that names no joints, so its box holds both positions.
static heed_box compute_world_box(heed_box local, const heed_mat4* to_world, gltf_skin skin, bool has_joints) {
    heed_box box = heed_box_transform(local, skin.joint_count > 0 && has_joints ? &skin.poses[0] : to_world);
    for (uint32_t i = 0; i < skin.joint_count; i++) {
        heed_box posed = heed_box_transform(local, &skin.poses[i]);
        // Merging could lose a NaN, which has to be rejected.
        if (!bounds_are_finite((scenario_bounds){.is_box = true, .box = posed})) {
            return posed;
        }
        box = heed_box_merge(box, posed);
    }
    return box;
}

// ---- Nodes ----

static void add_node_mesh(gltf_reader* reader, const json_value* node, const heed_mat4* to_world, bool is_hidden) {
    uint32_t index = gltf_read_index(&reader->document.meshes, gltf_get_member(node, "mesh"));
    json_value source = gltf_get_item(&reader->document.meshes, index);
    gltf_mesh* mesh = &reader->meshes[index];
    if (mesh->primitives == nullptr) {
        *mesh = read_gltf_mesh(&reader->document, reader->builder, source);
    }
    if (mesh->primitive_count == 0) {
        return;
    }
    json_value weights = gltf_get_member(node, "weights");
    weights = json_get_length(weights) > 0 ? weights : gltf_get_member(&source, "weights");
    gltf_skin skin = find_skin(reader, gltf_get_member(node, "skin"));

    uint32_t instance_count;
    heed_mat4* instances = read_instances(reader, node, mesh->primitive_count, &instance_count);
    mesh_placement placement = {.node_name = gltf_get_name(*node), .is_hidden = is_hidden};
    for (uint32_t i = 0; i < instance_count; i++) {
        placement.to_world = heed_mat4_multiply(&instances[i], to_world);
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            gltf_primitive* primitive = &mesh->primitives[p];
            gltf_count_expansion(&reader->document, *node, (uint64_t)skin.joint_count + primitive->target_count);
            placement.box =
                compute_world_box(enclose_morphs(primitive, weights), &placement.to_world, skin, primitive->has_joints);
            placement.deforms = skin.joint_count > 0 || primitive->target_count > 0;
            add_mesh_instance(reader->builder, &primitive->mesh, &placement);
        }
    }
    free(instances);
}

/// What a node inherits from its ancestors.
typedef struct inherited_state {
    uint32_t root;
    int depth;
    heed_mat4 to_world;
    bool is_hidden;
} inherited_state;

static void visit_node(gltf_reader* reader, uint32_t index, inherited_state state) {
    check_node_depth(reader->builder, ++state.depth);
    json_value node = gltf_get_item(&reader->document.nodes, index), extensions = gltf_get_member(&node, "extensions");
    json_value visibility = gltf_get_member(&extensions, "KHR_node_visibility");
    state.is_hidden |= !json_read_bool_or(gltf_get_member(&visibility, "visible"), true);
    heed_mat4 local = read_local_transform(&node);
    state.to_world = heed_mat4_multiply(&local, &state.to_world);
    if (json_exists(gltf_get_member(&node, "mesh"))) {
        add_node_mesh(reader, &node, &state.to_world, state.is_hidden);
    }
    json_value children = gltf_get_member(&node, "children");
    for (json_value child = json_get_first(&children); json_exists(child); child = json_get_next(child)) {
        uint32_t child_index = gltf_read_index(&reader->document.nodes, child);
        // No node has two parents, so a cycle can only lead back to the root.
        JSON_EXPECT(child_index != state.root, child, "a node that is not an ancestor of this one");
        visit_node(reader, child_index, state);
    }
}

/// glTF forbids sharing a node, which could double the scene at every level.
static gltf_node* link_nodes(const gltf_table* table) {
    gltf_node* nodes = allocate(table->count, sizeof *nodes);
    for (uint32_t i = 0; i < table->count; i++) {
        nodes[i].parent = NO_PARENT;
    }
    for (uint32_t i = 0; i < table->count; i++) {
        json_value node = gltf_get_item(table, i), children = gltf_get_member(&node, "children");
        for (json_value child = json_get_first(&children); json_exists(child); child = json_get_next(child)) {
            gltf_node* linked = &nodes[gltf_read_index(table, child)];
            if (linked->parent != NO_PARENT) {
                json_reject(child, "expected a node with no other parent, got %s, a child of node %u",
                            json_describe(child).text, linked->parent);
            }
            linked->parent = i;
        }
    }
    return nodes;
}

// ---- The scene ----

static void visit_default_scene(gltf_reader* reader) {
    const gltf_document* document = &reader->document;
    JSON_EXPECT(document->scenes.count > 0, document->scenes.array, "at least 1 scene");
    json_value choice = gltf_get_member(&document->root, "scene");
    json_value scene =
        gltf_get_item(&document->scenes, json_exists(choice) ? gltf_read_index(&document->scenes, choice) : 0);
    json_value roots = gltf_get_member(&scene, "nodes");
    for (json_value root = json_get_first(&roots); json_exists(root); root = json_get_next(root)) {
        uint32_t index = gltf_read_index(&document->nodes, root);
        visit_node(reader, index, (inherited_state){.root = index, .to_world = IDENTITY_MATRIX});
    }
}

static void warn_about_invalid_triangles(const gltf_reader* reader) {
    size_t count = 0;
    for (const gltf_mesh* mesh = reader->meshes; mesh < reader->meshes + reader->document.meshes.count; mesh++) {
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            count += mesh->primitives[i].invalid_triangle_count;
        }
    }
    if (count > 0 && reader->builder->object_count > 0) {
        print_warning("%s: triangles that name a missing vertex are left out: %zu", reader->document.path, count);
    }
}

bool read_gltf(input_file* file, model_builder* builder) {
    gltf_reader reader = {.builder = builder};
    gltf_document* document = &reader.document;
    if (!open_gltf(file, builder->is_scenario_level, document)) {
        return false;
    }
    builder->is_material_counted = allocate(document->materials.count + 1, sizeof *builder->is_material_counted);
    reader.nodes = link_nodes(&document->nodes);
    reader.meshes = allocate(document->meshes.count, sizeof *reader.meshes);
    reader.skins = allocate(document->skins.count, sizeof *reader.skins);
    visit_default_scene(&reader);
    warn_about_invalid_triangles(&reader);

    for (uint32_t i = 0; i < document->meshes.count; i++) {
        free_gltf_mesh(&reader.meshes[i]);
    }
    for (uint32_t i = 0; i < document->skins.count; i++) {
        free(reader.skins[i].poses);
    }
    free(reader.skins);
    free(reader.meshes);
    free(reader.nodes);
    close_gltf(document);
    return true;
}

#include "import/assimp_scene.h"

#include "common/program.h"
#include "import/assimp_import.h"
#include "import/assimp_material.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static_assert(sizeof(struct aiVector3D) == sizeof(heed_vec3), "assimp must be built for single precision");

typedef struct node_instance {
    const struct aiNode* node;
    heed_mat4 to_world;
    bool is_hidden;
} node_instance;

typedef struct assimp_mesh {
    bool is_read, deforms;
    model_mesh mesh;
    /// Holds every pose. It is in world space if the mesh is skinned.
    heed_box box;
    bool is_skinned;
} assimp_mesh;

typedef struct scene_reader {
    model_builder* builder;
    const struct aiScene* scene;
    node_instance* nodes;
    size_t node_count, node_capacity;
} scene_reader;

static float get_metadata_or(const struct aiMetadata* metadata, const char* key, float fallback) {
    for (unsigned i = 0; metadata != nullptr && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry* entry = &metadata->mValues[i];
        if (entry->mData != nullptr && strcmp(metadata->mKeys[i].data, key) == 0) {
            switch (entry->mType) {
            case AI_BOOL:
                return *(const bool*)entry->mData;
            case AI_INT32:
                return (float)*(const int32_t*)entry->mData;
            case AI_FLOAT:
                return *(const float*)entry->mData;
            default:
                break;
            }
        }
    }
    return fallback;
}

// ---- Nodes ----

static heed_mat4 multiply_transforms(struct aiMatrix4x4 first, const heed_mat4* second) {
    heed_mat4 converted;
    aiTransposeMatrix4(&first);
    memcpy(&converted, &first, sizeof converted);
    return heed_mat4_multiply(&converted, second);
}

static void flatten_nodes(scene_reader* reader, const struct aiNode* node, const node_instance* parent, int depth) {
    if (node == nullptr) { // Some of assimp's importers leave a gap in the tree.
        reject_input("%s: expected a node at depth %d, got one that assimp could not read", reader->builder->path,
                     depth);
    }
    check_node_depth(reader->builder, depth);
    if (reader->node_count == reader->node_capacity) {
        reader->node_capacity = 2 * reader->node_capacity + 1;
        reader->nodes = reallocate(reader->nodes, reader->node_capacity, sizeof *reader->nodes);
    }
    // In FBX, a Visibility below 1 fades the node and its descendants, and Show is for the node alone.
    node_instance instance = {node, multiply_transforms(node->mTransformation, &parent->to_world),
                              parent->is_hidden || get_metadata_or(node->mMetaData, "Visibility", 1) < 1};
    reader->nodes[reader->node_count] = instance;
    reader->nodes[reader->node_count++].is_hidden |= get_metadata_or(node->mMetaData, "Show", 1) == 0;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        flatten_nodes(reader, node->mChildren[i], &instance, depth + 1);
    }
}

// ---- Meshes ----

static heed_box enclose_points(const scene_reader* reader, const struct aiMesh* mesh, const struct aiVector3D* points) {
    return enclose_vertices(reader->builder, mesh->mName.data, (const heed_vec3*)points, mesh->mNumVertices);
}

static heed_box enclose_morphs(const scene_reader* reader, const struct aiMesh* mesh) {
    heed_box box = enclose_points(reader, mesh, mesh->mVertices);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh* target = mesh->mAnimMeshes[i];
        if (target->mVertices == nullptr || target->mNumVertices != mesh->mNumVertices) {
            continue;
        }
        struct aiVector3D* displacements = allocate(mesh->mNumVertices, sizeof *displacements);
        for (unsigned vertex = 0; vertex < mesh->mNumVertices; vertex++) {
            displacements[vertex] = target->mVertices[vertex];
            aiVector3Subtract(&displacements[vertex], &mesh->mVertices[vertex]);
        }
        box = expand_by_morph_target(box, enclose_points(reader, mesh, displacements), target->mWeight);
        free(displacements);
    }
    return box;
}

/// A skinned vertex ignores its own node, and lies between the positions where each of its bones would put it.
/// assimp knows a bone only by its name, so every node of that name counts.
static void apply_skin_to_box(const scene_reader* reader, const struct aiMesh* source, assimp_mesh* mesh) {
    heed_box local = mesh->box;
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone* bone = source->mBones[i];
        for (const node_instance* joint = reader->nodes; joint < reader->nodes + reader->node_count; joint++) {
            if (strcmp(joint->node->mName.data, bone->mName.data) == 0) {
                heed_mat4 to_world = multiply_transforms(bone->mOffsetMatrix, &joint->to_world);
                heed_box posed = heed_box_transform(local, &to_world);
                mesh->box = mesh->is_skinned ? heed_box_merge(mesh->box, posed) : posed;
                mesh->is_skinned = true;
            }
        }
    }
}

/// Leaves out points and lines.
static uint32_t count_triangles(const struct aiMesh* mesh) {
    uint32_t count = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        count += mesh->mFaces[i].mNumIndices == 3;
    }
    return count;
}

static uint32_t* copy_indices(const char* path, const struct aiMesh* mesh, uint32_t triangle_count) {
    uint32_t *indices = allocate(triangle_count, 3 * sizeof *indices), *next = indices;
    for (const struct aiFace* face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (unsigned corner = 0; face->mNumIndices == 3 && corner < 3; corner++) {
            if (face->mIndices[corner] >= mesh->mNumVertices) {
                reject_input("%s: mesh \"%s\": expected a vertex index less than %u, got %u", path,
                             make_excerpt(mesh->mName.data).text, mesh->mNumVertices, face->mIndices[corner]);
            }
            *next++ = face->mIndices[corner];
        }
    }
    return indices;
}

static heed_vec3* copy_vertices(const struct aiMesh* mesh) {
    heed_vec3* vertices = allocate(mesh->mNumVertices, sizeof *vertices);
    return memcpy(vertices, mesh->mVertices, mesh->mNumVertices * sizeof *vertices);
}

static assimp_mesh read_mesh(const scene_reader* reader, const struct aiMesh* source) {
    const char* path = reader->builder->path;
    if (source->mMaterialIndex >= reader->scene->mNumMaterials) {
        reject_input("%s: mesh \"%s\": expected a material index less than %u, got %u", path,
                     make_excerpt(source->mName.data).text, reader->scene->mNumMaterials, source->mMaterialIndex);
    }
    const struct aiMaterial* material = reader->scene->mMaterials[source->mMaterialIndex];
    heed_box box = enclose_morphs(reader, source);
    assimp_mesh read = {
        .is_read = true,
        .deforms = source->mNumBones > 0 || source->mNumAnimMeshes > 0,
        .mesh = {.name = source->mName.data,
                 .geometry = {.vertex_count = source->mNumVertices,
                              .triangle_count = count_triangles(source),
                              .is_two_sided = is_two_sided(material),
                              .box = box},
                 .material = source->mMaterialIndex,
                 .is_opaque = is_opaque(material)},
        .box = box,
    };
    apply_skin_to_box(reader, source, &read);
    if (read.mesh.is_opaque && !read.deforms) {
        read.mesh.geometry.vertices = copy_vertices(source);
        read.mesh.geometry.indices = copy_indices(path, source, read.mesh.geometry.triangle_count);
    }
    return read;
}

static void add_node_meshes(const scene_reader* reader, const node_instance* instance, assimp_mesh* meshes) {
    const struct aiNode* node = instance->node;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= reader->scene->mNumMeshes) {
            reject_input("%s: node \"%s\": expected a mesh index less than %u, got %u", reader->builder->path,
                         make_excerpt(node->mName.data).text, reader->scene->mNumMeshes, node->mMeshes[i]);
        }
        const struct aiMesh* source = reader->scene->mMeshes[node->mMeshes[i]];
        if (source->mNumVertices == 0) {
            continue;
        }
        assimp_mesh* mesh = &meshes[node->mMeshes[i]];
        if (!mesh->is_read) {
            *mesh = read_mesh(reader, source);
        }
        mesh_placement placement = {
            .node_name = node->mName.data,
            .to_world = instance->to_world,
            .box = mesh->is_skinned ? mesh->box : heed_box_transform(mesh->box, &instance->to_world),
            .is_hidden = instance->is_hidden,
            .deforms = mesh->deforms,
        };
        add_mesh_instance(reader->builder, &mesh->mesh, &placement);
    }
}

// ---- The scene ----

static bool points_along_y(float x, float y, float z) {
    return y > 1000 * (fabsf(x) + fabsf(z));
}

static model_orientation find_orientation(const struct aiScene* scene) {
    float axis = get_metadata_or(scene->mMetaData, "UpAxis", 1);
    const struct aiMatrix4x4* root = &scene->mRootNode->mTransformation;
    model_orientation orientation = {.declared = {UP_AXIS_Y, get_metadata_or(scene->mMetaData, "UpAxisSign", 1) < 0},
                                     .converted_axis = UP_AXIS_Y};
    if (axis == 0) {
        orientation.declared.axis = UP_AXIS_X;
    } else if (axis == 2) {
        orientation.declared.axis = UP_AXIS_Z;
    }
    if (points_along_y(root->a1, root->b1, root->c1)) {
        orientation.converted_axis = UP_AXIS_X;
    } else if (points_along_y(root->a3, root->b3, root->c3)) {
        orientation.converted_axis = UP_AXIS_Z;
    }
    return orientation;
}

model_orientation read_with_assimp(input_file* file, model_builder* builder) {
    const struct aiScene* scene = import_scene(file);
    scene_reader reader = {.builder = builder, .scene = scene};
    flatten_nodes(&reader, scene->mRootNode, &(node_instance){.to_world = IDENTITY_MATRIX}, 1);

    builder->is_material_counted = allocate(scene->mNumMaterials, sizeof *builder->is_material_counted);
    assimp_mesh* meshes = allocate(scene->mNumMeshes, sizeof *meshes);
    for (size_t i = 0; i < reader.node_count; i++) {
        add_node_meshes(&reader, &reader.nodes[i], meshes);
    }
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        free_model_mesh(&meshes[i].mesh);
    }
    free(meshes);
    free(reader.nodes);
    model_orientation orientation = find_orientation(scene);
    aiReleaseImport(scene);
    return orientation;
}

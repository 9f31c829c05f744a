#include "import/model_builder.h"

#include "common/program.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

heed_box enclose_vertices(const model_builder* builder, const char* mesh_name, const heed_vec3* points,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 point = points[i];
        if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z)) {
            reject_input("%s: mesh \"%s\", vertex %u: expected finite coordinates, got [%g, %g, %g]", builder->path,
                         make_excerpt(mesh_name).text, i, point.x, point.y, point.z);
        }
    }
    heed_box box;
    check_result(heed_box_from_points(points, count, sizeof *points, &box));
    return box;
}

static void expand_interval(float* min, float* max, float min_displacement, float max_displacement, float weight) {
    float min_weight = fminf(weight, 0), max_weight = fmaxf(weight, 1);
    *min += fminf(0, fminf(min_displacement * max_weight, max_displacement * min_weight));
    *max += fmaxf(0, fmaxf(max_displacement * max_weight, min_displacement * min_weight));
}

heed_box expand_by_morph_target(heed_box box, heed_box displacements, float weight) {
    expand_interval(&box.min.x, &box.max.x, displacements.min.x, displacements.max.x, weight);
    expand_interval(&box.min.y, &box.max.y, displacements.min.y, displacements.max.y, weight);
    expand_interval(&box.min.z, &box.max.z, displacements.min.z, displacements.max.z, weight);
    return box;
}

void check_node_depth(const model_builder* builder, int depth) {
    if (depth > MAX_NODE_DEPTH) {
        reject_input("%s: expected nodes nested at most %d deep, got a depth of %d or more", builder->path,
                     MAX_NODE_DEPTH, depth);
    }
}

void check_object_limit(const model_builder* builder, uint64_t count) {
    if (builder->object_count + count > MAX_MODEL_OBJECTS) {
        reject_input("%s: expected at most %u mesh instances, got %" PRIu64 " or more", builder->path,
                     MAX_MODEL_OBJECTS, builder->object_count + count);
    }
}

static void reserve_object(model_builder* builder) {
    check_object_limit(builder, 1);
    if (builder->object_count == builder->capacity) {
        builder->capacity = 2 * builder->capacity + 1;
        builder->objects = reallocate(builder->objects, builder->capacity, sizeof *builder->objects);
        size_t free_capacity = builder->capacity - builder->object_count;
        reserve_occluders(builder->occluders, free_capacity, free_capacity);
    }
}

static mesh_role find_role(const model_mesh* mesh, const mesh_placement* placement) {
    if (placement->is_hidden) {
        return MESH_HIDDEN;
    }
    if (mesh->geometry.triangle_count == 0) {
        return MESH_WITHOUT_TRIANGLES;
    }
    // A mesh that deforms is not drawn where its vertices are.
    if (placement->deforms) {
        return MESH_DEFORMS;
    }
    return mesh->is_opaque ? MESH_OCCLUDES : MESH_SEE_THROUGH;
}

static void count_material(model_builder* builder, const model_mesh* mesh) {
    if (!builder->is_material_counted[mesh->material]) {
        builder->is_material_counted[mesh->material] = true;
        builder->summary->material_count++;
        builder->summary->see_through_material_count += !mesh->is_opaque;
    }
}

static void add_occluder(model_builder* builder, model_mesh* mesh, heed_mat4 to_world) {
    occluder_set* occluders = builder->occluders;
    if (!mesh->is_occluder) {
        if (mesh->geometry.triangle_count > HEED_MAX_TRIANGLES) {
            reject_input("%s: mesh \"%s\": expected at most %u triangles, got %u", builder->path,
                         make_excerpt(mesh->name).text, HEED_MAX_TRIANGLES, mesh->geometry.triangle_count);
        }
        mesh->is_occluder = true;
        mesh->occluder_mesh = occluders->mesh_count++;
        occluders->meshes[mesh->occluder_mesh] = mesh->geometry;
    }
    occluders->placements[occluders->placement_count++] =
        (occluder_placement){mesh->occluder_mesh, make_affine(to_world)};
}

void add_mesh_instance(model_builder* builder, model_mesh* mesh, const mesh_placement* placement) {
    scenario_bounds bounds = {.is_box = true, .box = placement->box};
    if (!bounds_are_finite(bounds)) {
        heed_vec3 min = bounds.box.min, max = bounds.box.max;
        reject_input("%s: node \"%s\": expected world bounds within the range of a 32-bit float, got [%g, %g, %g] to "
                     "[%g, %g, %g]",
                     builder->path, make_excerpt(placement->node_name).text, min.x, min.y, min.z, max.x, max.y, max.z);
    }
    reserve_object(builder);
    builder->objects[builder->object_count++] = (scenario_object){.table = HEED_NO_TABLE,
                                                                  .bounds = bounds,
                                                                  .layers = SCENARIO_DEFAULT_LAYERS,
                                                                  .is_static = true,
                                                                  .triangle_count = mesh->geometry.triangle_count};
    mesh_role role = find_role(mesh, placement);
    builder->summary->role_counts[role]++;
    count_material(builder, mesh);
    if (role == MESH_OCCLUDES) {
        add_occluder(builder, mesh, placement->to_world);
    }
}

void free_model_mesh(model_mesh* mesh) {
    if (!mesh->is_occluder) {
        free(mesh->geometry.vertices);
        free(mesh->geometry.indices);
    }
}

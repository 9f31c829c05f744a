// The world's occluders. What they hide is compared when the world updates.
#include "calls.h"

enum {
    MAX_INSTANCES = 24,
    MAX_VERTICES = 12
};

static heed_scene* get_scene(const game* g) {
    return heed_world_get_scene(g->world);
}

static void add_mesh(game_pair* pair) {
    heed_vec3 vertices[MAX_VERTICES];
    heed_mesh_def def = heed_default_mesh_def();
    def.front = read_below(&pair->input, 6);
    def.vertices = vertices;
    def.triangle_count = read_below(&pair->input, MAX_VERTICES / 3 + 1);
    def.vertex_count = 3 * def.triangle_count;
    for (uint32_t i = 0; i < def.vertex_count; i++) {
        vertices[i] = read_vec3(&pair->input);
    }
    ON_BOTH(pair, heed_scene_add_mesh(get_scene(g), &def, g->created_ids.meshes));
    check_ids_created(pair, &pair->meshes, 1);
}

static void read_transforms(fuzz_input* input, heed_mat4 transforms[MAX_INSTANCES]) {
    heed_mat4 first = read_transform(input);
    heed_sphere positions[MAX_INSTANCES];
    read_spheres(input, positions, MAX_INSTANCES);
    for (uint32_t i = 0; i < MAX_INSTANCES; i++) {
        transforms[i] = first;
        memcpy(&transforms[i].m[12], &positions[i].center, sizeof(heed_vec3));
    }
}

void call_scene(game_pair* pair) {
    heed_mat4 transforms[MAX_INSTANCES];
    id_batch batch = read_ids(pair, &pair->occluders, MAX_INSTANCES), mesh = read_id(pair, &pair->meshes);
    uint32_t call = read_below(&pair->input, 8), value = read_below(&pair->input, MAX_INSTANCES + 1);
    if (call < 3 && (pair->occluders.count > 200 || pair->meshes.count > 200)) {
        return;
    }
    if (call == 0) {
        heed_box box = read_box(&pair->input);
        ON_BOTH(pair, heed_scene_add_box(get_scene(g), box, nullptr, g->created_ids.occluders));
        check_ids_created(pair, &pair->occluders, 1);
    } else if (call == 1) {
        add_mesh(pair);
    } else if (call == 2) {
        read_transforms(&pair->input, transforms);
        ON_BOTH(pair, heed_scene_add_occluders(get_scene(g), mesh.ids.meshes[0], transforms, value, sizeof *transforms,
                                               g->created_ids.occluders));
        check_ids_used(pair, &mesh);
        check_ids_created(pair, &pair->occluders, value);
    } else if (call == 3) {
        ON_BOTH(pair, heed_scene_remove_mesh(get_scene(g), mesh.ids.meshes[0]));
        check_ids_removed(pair, &pair->meshes, &mesh);
    } else if (call == 4) {
        ON_BOTH(pair, heed_scene_remove_occluders(get_scene(g), batch.ids.occluders, batch.count));
        check_ids_removed(pair, &pair->occluders, &batch);
    } else if (call == 5) {
        read_transforms(&pair->input, transforms);
        ON_BOTH(pair, heed_scene_move_occluders(get_scene(g), batch.ids.occluders, transforms, batch.count,
                                                sizeof *transforms));
        check_ids_used(pair, &batch);
    } else {
        ON_BOTH(pair, call == 6 ? heed_scene_enable_occluders(get_scene(g), batch.ids.occluders, batch.count, value % 2)
                                : heed_scene_set_layers(get_scene(g), batch.ids.occluders, &value, batch.count, 0));
        check_ids_used(pair, &batch);
    }
    CHECK_EQUAL(heed_scene_get_stats(get_scene(&pair->tested)).occluder_count, pair->occluders.count);
    CHECK_EQUAL(heed_scene_get_stats(get_scene(&pair->tested)).mesh_count,
                heed_scene_get_stats(get_scene(&pair->reference)).mesh_count);
}

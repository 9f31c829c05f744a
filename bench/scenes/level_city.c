// A generated city, for machines that have no level files. Lengths are in metres.
#include "scenes/level.h"
#include "support/random.h"
#include "utility/host.h"

enum {
    CITY_SIDE = 600,
    LOTS_PER_SIDE = 24,
    /// A street runs along every second line between lots, and an alley along the others.
    BLOCKS_PER_SIDE = LOTS_PER_SIDE / 2,
    BUILDING_KINDS = 8,
    MIN_STOREYS = 3,
    WINDOWS_PER_WALL = 5,
    OBJECT_COUNT = 3000,
    CAMERA_COUNT = 24,
};

static const float street_width = 12, lot_pitch = 19, building_half_width = 8.5f, storey_height = 3.2f;
static const float block_pitch = (float)CITY_SIDE / BLOCKS_PER_SIDE;

static occluder_mesh start_mesh(uint32_t box_count) {
    return (occluder_mesh){.vertices = allocate_zeroed(8 * box_count, sizeof(heed_vec3)),
                           .indices = allocate_zeroed(36 * box_count, sizeof(uint32_t))};
}

static void add_box(occluder_mesh* mesh, heed_box box) {
    static const uint32_t corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    mesh->box = mesh->vertex_count == 0 ? box : heed_box_merge(mesh->box, box);
    for (uint32_t i = 0; i < 36; i++) {
        mesh->indices[3 * mesh->triangle_count + i] = mesh->vertex_count + corners[i];
    }
    mesh->triangle_count += 12;
    for (uint32_t i = 0; i < 8; i++) {
        mesh->vertices[mesh->vertex_count++] =
            (heed_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
    }
}

static heed_box make_standing_box(heed_vec3 foot, float half_x, float height, float half_z) {
    return (heed_box){{foot.x - half_x, foot.y, foot.z - half_z}, {foot.x + half_x, foot.y + height, foot.z + half_z}};
}

static void add_window_frames(occluder_mesh* mesh, float sill) {
    for (int i = 0; i < WINDOWS_PER_WALL; i++) {
        float along = building_half_width * ((float)(2 * i + 1) / WINDOWS_PER_WALL - 1);
        for (int side = -1; side <= 1; side += 2) {
            float wall = (float)side * building_half_width;
            add_box(mesh, make_standing_box((heed_vec3){along, sill, wall}, 0.7f, 1.5f, 0.15f));
            add_box(mesh, make_standing_box((heed_vec3){wall, sill, along}, 0.15f, 1.5f, 0.7f));
        }
    }
}

static occluder_mesh make_building(uint32_t storeys) {
    occluder_mesh mesh = start_mesh(2 + storeys * (1 + 4 * WINDOWS_PER_WALL));
    float height = (float)storeys * storey_height, ledge_half_width = building_half_width + 0.3f;
    add_box(&mesh, make_standing_box((heed_vec3){0, 0, 0}, building_half_width, height, building_half_width));
    add_box(&mesh, make_standing_box((heed_vec3){3, height, -2}, 2, 2.5f, 3));
    for (uint32_t i = 0; i < storeys; i++) {
        float base = (float)i * storey_height;
        add_window_frames(&mesh, base + 1);
        add_box(&mesh, make_standing_box((heed_vec3){0, base + storey_height - 0.1f, 0}, ledge_half_width, 0.2f,
                                         ledge_half_width));
    }
    return mesh;
}

static float get_lot_center(uint32_t lot) {
    uint32_t block = lot / 2;
    return ((float)block + 0.5f) * block_pitch + (lot % 2 == 0 ? -lot_pitch : lot_pitch) / 2;
}

static void build_streets(occluder_set* set, rng* random) {
    reserve_occluders(set, BUILDING_KINDS + 1, LOTS_PER_SIDE * LOTS_PER_SIDE + 1);
    for (uint32_t i = 0; i < BUILDING_KINDS; i++) {
        set->meshes[set->mesh_count++] = make_building(MIN_STOREYS + i);
    }
    for (uint32_t i = 0; i < LOTS_PER_SIDE * LOTS_PER_SIDE; i++) {
        if (random_one_in(random, 8)) {
            continue;
        }
        float turn = (float)random_below(random, 4) * (float)M_PI_2;
        heed_mat4 transform = IDENTITY_MATRIX;
        transform.m[0] = transform.m[10] = cosf(turn);
        transform.m[8] = sinf(turn);
        transform.m[2] = -transform.m[8];
        transform.m[12] = get_lot_center(i % LOTS_PER_SIDE);
        transform.m[14] = get_lot_center(i / LOTS_PER_SIDE);
        set->placements[set->placement_count++] = (occluder_placement){random_below(random, BUILDING_KINDS), transform};
    }
    occluder_mesh ground = start_mesh(1);
    add_box(&ground, (heed_box){{0, -1, 0}, {CITY_SIDE, 0, CITY_SIDE}});
    set->placements[set->placement_count++] = (occluder_placement){set->mesh_count, IDENTITY_MATRIX};
    set->meshes[set->mesh_count++] = ground;
}

static heed_vec3 random_street_point(rng* random, float height) {
    float along = random_float(random, 0, CITY_SIDE);
    float across = (float)(1 + random_below(random, BLOCKS_PER_SIDE - 1)) * block_pitch;
    across += random_float(random, -street_width / 2, street_width / 2);
    return random_one_in(random, 2) ? (heed_vec3){along, height, across} : (heed_vec3){across, height, along};
}

static void scatter_objects(level_data* city, rng* random) {
    city->spheres = allocate_zeroed(OBJECT_COUNT, sizeof *city->spheres);
    city->boxes = allocate_zeroed(OBJECT_COUNT, sizeof *city->boxes);
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        float half_width = random_float(random, 0.3, 1);
        if (random_one_in(random, 3)) {
            city->boxes[city->box_count++] =
                make_standing_box(random_street_point(random, 0), half_width, 1.8f, half_width);
        } else {
            city->spheres[city->sphere_count++] = (heed_sphere){random_street_point(random, half_width), half_width};
        }
    }
}

static void add_street_cameras(level_data* city, rng* random) {
    city->cameras = allocate_zeroed(CAMERA_COUNT, sizeof *city->cameras);
    for (uint32_t i = 0; i < CAMERA_COUNT; i++) {
        heed_vec3 eye = random_street_point(random, 1.7f);
        heed_vec3 target = random_street_point(random, 1.7f);
        heed_lens lens;
        require(heed_lens_look_at(eye, target, (heed_vec3){0, 1, 0}, (float)M_PI / 3, 16.0f / 9, 0.1f, 1000, &lens));
        add_camera(city, &lens);
    }
}

level_data generate_city(void) {
    level_data city = {.name = "generated"};
    rng random = {1};
    build_streets(&city.occluders, &random);
    scatter_objects(&city, &random);
    add_street_cameras(&city, &random);
    return city;
}

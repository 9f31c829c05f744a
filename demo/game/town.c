#include "game/town.h"

#include "support/random.h"
#include "utility/host.h"

static void generate_ground(town_map* town, rng* random) {
    for (int z = 0; z <= GROUND_SIDE; z++) {
        for (int x = 0; x <= GROUND_SIDE; x++) {
            float hills = 3 * sinf((float)x / 70) * cosf((float)z / 90);
            town->heights[z][x] = hills + random_float(random, -0.06, 0.06);
        }
    }
}

static bool is_in_square(int lot) {
    return lot == LOTS_PER_SIDE / 2 - 1 || lot == LOTS_PER_SIDE / 2;
}

static heed_box generate_building(int lot_x, int lot_z, rng* random) {
    heed_box box;
    box.min.x = (float)(lot_x * LOT_SIDE + HALF_STREET) + random_float(random, 0, 2);
    box.min.z = (float)(lot_z * LOT_SIDE + HALF_STREET) + random_float(random, 0, 2);
    box.max.x = (float)((lot_x + 1) * LOT_SIDE - HALF_STREET) - random_float(random, 0, 2);
    box.max.z = (float)((lot_z + 1) * LOT_SIDE - HALF_STREET) - random_float(random, 0, 2);
    box.min.y = -4;
    box.max.y = random_float(random, 10, 30);
    return box;
}

static void add_doors(const town_map* town, heed_box box, heed_sphere doors[4]) {
    vec3 middle = scale(add(box.min, box.max), 0.5f);
    vec3 steps[4] = {{box.min.x - 1, 0, middle.z},
                     {box.max.x + 1, 0, middle.z},
                     {middle.x, 0, box.min.z - 1},
                     {middle.x, 0, box.max.z + 1}};
    for (int i = 0; i < 4; i++) {
        steps[i].y = get_ground_height(town, steps[i]) + 1;
        doors[i] = (heed_sphere){steps[i], 1.5f};
    }
}

town_map* make_town(void) {
    town_map* town = allocate_zeroed(1, sizeof *town);
    rng random = {1};
    generate_ground(town, &random);
    int count = 0;
    for (int z = 0; z < LOTS_PER_SIDE; z++) {
        for (int x = 0; x < LOTS_PER_SIDE; x++) {
            if (!(is_in_square(x) && is_in_square(z))) {
                town->buildings[count] = generate_building(x, z, &random);
                town->lots[z][x] = &town->buildings[count];
                add_doors(town, town->buildings[count], &town->doors[4 * count]);
                count++;
            }
        }
    }
    return town;
}

const heed_box* find_nearest_building(const town_map* town, vec3 point) {
    int x = (int)clamp(point.x / LOT_SIDE, 0, LOTS_PER_SIDE - 1);
    int z = (int)clamp(point.z / LOT_SIDE, 0, LOTS_PER_SIDE - 1);
    return town->lots[z][x];
}

float get_ground_height(const town_map* town, vec3 point) {
    float x = clamp(point.x + GROUND_MARGIN, 0, GROUND_SIDE - 1);
    float z = clamp(point.z + GROUND_MARGIN, 0, GROUND_SIDE - 1);
    int column = (int)x, row = (int)z;
    const float* near_pair = &town->heights[row][column];
    const float* far_pair = &town->heights[row + 1][column];
    float across = x - (float)column;
    return lerp(lerp(near_pair[0], near_pair[1], across), lerp(far_pair[0], far_pair[1], across), z - (float)row);
}

static vec3 get_ground_normal(const town_map* town, vec3 point) {
    const float step = 0.1f;
    float height = get_ground_height(town, point);
    return normalize((vec3){height - get_ground_height(town, add(point, (vec3){step, 0, 0})), step,
                            height - get_ground_height(town, add(point, (vec3){0, 0, step}))});
}

bool raycast_ground(const town_map* town, vec3 origin, vec3 direction, float max_distance, ground_hit* hit) {
    // Half the spacing of the heights, so that no bump is stepped over.
    const float step = 0.5f;
    float clearance = origin.y - get_ground_height(town, origin);
    for (int i = 1; (float)(i - 1) * step < max_distance; i++) {
        vec3 point = add_scaled(origin, direction, (float)i * step);
        float next_clearance = point.y - get_ground_height(town, point);
        if (clearance > 0 && next_clearance <= 0) {
            hit->point = add_scaled(point, direction, step * next_clearance / (clearance - next_clearance));
            hit->normal = get_ground_normal(town, hit->point);
            return true;
        }
        clearance = next_clearance;
    }
    return false;
}

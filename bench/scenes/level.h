// The scene of an occlusion benchmark: occluders, the objects among them, and one camera for each frame.
#pragma once

#include "common/occluders.h"
#include "scenes/field.h"

#define DISPLAY ((heed_resolution){1920, 1080})

typedef struct level_data {
    char name[48];
    occluder_set occluders;
    heed_sphere* spheres;
    heed_box* boxes;
    uint32_t sphere_count, box_count;
    /// Each has a lens with unit axes, and the display's resolution.
    camera_pose* cameras;
    uint32_t camera_count;
} level_data;

/// Indices into a level's spheres and boxes, in ascending order.
typedef struct visible_list {
    uint32_t *spheres, *boxes;
    uint32_t sphere_count, box_count;
} visible_list;

/// Calls `visit` for the generated city, and for each scenario file named level-NAME.json in `directory`. A file's
/// objects and occluders stay as they are before its first frame.
void visit_levels(const char* directory, void (*visit)(level_data* level, void* context), void* context);

/// Streets of instanced buildings, seen from the pavement.
level_data generate_city(void);

/// Low hills in one mesh of about this many triangles, seen on foot. Its objects are above the hills.
level_data generate_terrain(uint32_t triangle_count);

/// Instances of one small stone, scattered over level ground and seen on foot. Its objects are above the stones.
level_data generate_pebbles(uint32_t count);

/// Adds spheres, each close to one of the level's objects, until there are `object_count` objects.
void pad_objects(level_data* level, uint32_t object_count);

/// The default view of `lens`, with the display's resolution.
heed_view make_display_view(const heed_lens* lens);

/// `level`'s array of cameras must have free capacity.
void add_camera(level_data* level, const heed_lens* lens);
void free_level(level_data* level);

visible_list make_visible_list(const level_data* level);
void free_visible_list(visible_list* list);

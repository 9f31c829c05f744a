// An open world as a renderer sees it: props, trees and buildings with levels of detail, under a camera, four shadow
// cascades, two point lights and four spot lights.
#pragma once

#include "scenes/field.h"

enum {
    RENDERER_VIEW_COUNT = 21,
    RENDERER_TABLE_COUNT = 48,
    RENDERER_LEVEL_COUNT = 3,
};

typedef struct renderer_scene {
    /// One object to 36 square metres. A twentieth of them move.
    field objects;
    /// Null, or a box within each sphere, which is then the object's bounds.
    heed_box* boxes;
    uint16_t* table_indices;
    heed_detail_table tables[RENDERER_TABLE_COUNT];
    /// The current frame. Baselines get their planes ready-made, while heed pays for deriving them from the views.
    heed_view views[RENDERER_VIEW_COUNT];
    heed_frustum frustums[RENDERER_VIEW_COUNT];
} renderer_scene;

/// Release it with free_renderer_scene.
renderer_scene* create_renderer_scene(uint32_t count, bool has_boxes);
void free_renderer_scene(renderer_scene* scene);

/// Sets the views for a camera, and makes the movers' boxes follow their spheres.
void prepare_renderer_frame(renderer_scene* scene, const camera_pose* camera);

// A world that is drawn, beside a reference copy that gets the same edits but no detail calls. The model keeps each
// view's history of levels, and checks every draw list against the rules.
#pragma once

#include "detail/reference.h"

typedef struct detail_settings {
    uint64_t seed;
    uint32_t object_count;
    /// Any but STYLE_PLANES.
    camera_style style;
    bool has_occlusion, indexes_movers, has_workers;
} detail_settings;

typedef struct detail_model detail_model;

detail_model* create_detail_model(detail_settings settings);

/// Returns what it has checked.
draw_counts destroy_detail_model(detail_model* m);

/// Makes one change, of a kind that `choice` picks, to the objects, the views or the tables.
void edit_detail_model(detail_model* m, uint32_t choice);

/// Walks and turns the camera a little, moves the movers, updates both worlds and compares them.
void update_detail_model(detail_model* m);

typedef enum detail_query {
    QUERY_MAIN,
    QUERY_MAIN_THEN_SHADOW,
    QUERY_SHADOW_THEN_MAIN,
    QUERY_SHADOW,
    /// The main view into a list with other tables.
    QUERY_OTHER_LIST,
    /// The shadow view as its own camera, if it has one.
    QUERY_SHADOW_BY_ITSELF,
    /// heed_world_cull_to_draws, with the main camera and random other views, into either list.
    QUERY_MANY_VIEWS,
    QUERY_MANY_VIEWS_OTHER_LIST,
    QUERY_COUNT,
} detail_query;

void query_detail_model(detail_model* m, detail_query query);

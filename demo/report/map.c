#include "report/page.h"

/// In drawing order, so that the best tiers are on top.
typedef enum map_category {
    DORMANT,
    COARSE_AI,
    REDUCED_AI,
    FULL_AI,
    COARSE_ANIMATION,
    REDUCED_ANIMATION,
    FULL_ANIMATION,
    CATEGORY_COUNT,
} map_category;

static const struct {
    const char *name, *color;
} LEGEND[CATEGORY_COUNT] = {
    {"dormant", "#ccd2d9"},         {"coarse AI", "#6fb3ea"},        {"reduced AI", "#1f6fc0"},
    {"full AI, unseen", "#0b2f5e"}, {"coarse animation", "#f2d16b"}, {"reduced animation", "#f29d1f"},
    {"full animation", "#d1242f"},
};

static map_category get_category(tier_set tiers) {
    if (tiers.by_feature[FEATURE_ANIMATION] != OFF_TIERS.by_feature[FEATURE_ANIMATION]) {
        return FULL_ANIMATION - tiers.by_feature[FEATURE_ANIMATION];
    }
    return FULL_AI - tiers.by_feature[FEATURE_AI];
}

static void write_player(FILE* file, const heed_lens* lens) {
    vec3 eye = lens->position;
    fputs("<g fill='none' stroke='#1f2933' stroke-width='.4'>", file);
    for (band i = 0; i < BAND_BEYOND; i++) {
        fprintf(file, "<circle cx='%.1f' cy='%.1f' r='%g' stroke-dasharray='2'/>", eye.x, eye.z, BAND_DISTANCES[i]);
    }
    float radius = BAND_DISTANCES[BAND_FAR];
    vec3 left = add_scaled(eye, normalize(add_scaled(lens->forward, lens->right, lens->tan_left)), radius);
    vec3 right = add_scaled(eye, normalize(add_scaled(lens->forward, lens->right, lens->tan_right)), radius);
    fprintf(file, "<path d='M%.1f %.1fL%.1f %.1fL%.1f %.1f'/></g>\n", left.x, left.z, eye.x, eye.z, right.x, right.z);
}

/// Each agent is a stroke of no length with round ends, which is the shortest SVG for a dot.
static void write_agents(FILE* file, const run_config* config, const recording* record, map_category kind) {
    uint32_t count = 0;
    fprintf(file, "<path stroke='%s' stroke-linecap='round' d='", LEGEND[kind].color);
    for (uint32_t i = 0; i < config->agent_count; i++) {
        if (get_category(record->snapshots[i].tiers) == kind) {
            fprintf(file, "M%.1f %.1fh0", record->snapshots[i].position.x, record->snapshots[i].position.z);
            count++;
        }
    }
    fprintf(file, "'><title>%s: %u</title></path>\n", LEGEND[kind].name, count);
}

void write_maps(FILE* file, const run_config* config, const recording* record) {
    fputs("<p>", file);
    for (int kind = CATEGORY_COUNT - 1; kind >= 0; kind--) {
        fprintf(file, "<span class='key'><span style='color:%s'>●</span> %s</span>", LEGEND[kind].color,
                LEGEND[kind].name);
    }
    fprintf(file, "</p>\n<div class='maps'><svg viewBox='%d %d %d %d' stroke-width='2.4'><g id='%s'>\n", -HALF_STREET,
            -HALF_STREET, TOWN_SIDE + 2 * HALF_STREET, TOWN_SIDE + 2 * HALF_STREET, record->strategy->name);
    for (int i = 0; i < BUILDING_COUNT; i++) {
        heed_box box = config->town->buildings[i];
        fprintf(file, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='#edf0f4'/>", box.min.x, box.min.z,
                box.max.x - box.min.x, box.max.z - box.min.z);
    }
    for (map_category kind = 0; kind < CATEGORY_COUNT; kind++) {
        write_agents(file, config, record, kind);
    }
    player_cameras players = get_player_cameras(config->town, MAP_FRAME);
    for (uint32_t i = 0; i < players.count; i++) {
        write_player(file, &players.lenses[i]);
    }
    vec3 eye = players.lenses[0].position;
    float radius = 1.4f * BAND_DISTANCES[BAND_MEDIUM];
    fprintf(file, "</g></svg>\n<svg viewBox='%.1f %.1f %g %g' stroke-width='1.4'><use href='#%s'/></svg></div>\n",
            eye.x - radius, eye.z - radius, 2 * radius, 2 * radius, record->strategy->name);
}

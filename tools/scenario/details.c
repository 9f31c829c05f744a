#include "scenario/details.h"

static void read_sizes(json_value sizes, heed_detail_table* table) {
    JSON_EXPECT(json_get_length(sizes) >= 1 && json_get_length(sizes) <= HEED_MAX_LEVELS, sizes,
                "an array of 1 to %d sizes", HEED_MAX_LEVELS);
    for (json_value size = json_get_first(&sizes); json_exists(size); size = json_get_next(size)) {
        uint32_t level = table->level_count++;
        table->sizes[level] = json_read_nonnegative_or(size, 0);
        JSON_EXPECT(level == 0 || table->sizes[level] < table->sizes[level - 1], size,
                    "less than the previous size, %.7g", table->sizes[level - 1]);
    }
}

static heed_detail_table read_table(json_value source) {
    json_check_keys(&source, NAMES("sizes", "max_distance", "hysteresis", "fade"));
    heed_detail_table table = {};
    read_sizes(json_get_member(&source, "sizes"), &table);

    json_value max_distance = json_get_member(&source, "max_distance");
    if (json_exists(max_distance)) {
        // The library takes 0 for no limit, which is the opposite of what it would say in a file.
        table.max_distance = json_read_float(max_distance);
        JSON_EXPECT(table.max_distance > 0, max_distance, "more than 0 (omit it for no limit)");
    }

    json_value hysteresis = json_get_member(&source, "hysteresis"), fade = json_get_member(&source, "fade");
    table.hysteresis = json_read_nonnegative_or(hysteresis, 0);
    JSON_EXPECT(table.hysteresis < 1, hysteresis, "less than 1 (a fraction of a size)");
    table.fade = json_read_nonnegative_or(fade, 0);
    JSON_EXPECT(table.hysteresis == 0 || table.fade == 0, fade, "0 in a table with hysteresis");
    return table;
}

void read_details(json_value details, scenario_def* scenario) {
    JSON_EXPECT(json_get_length(details) <= HEED_NO_TABLE, details, "at most %u tables", HEED_NO_TABLE);
    scenario->has_details = json_exists(details);
    scenario->tables = allocate(json_count_objects(details), sizeof *scenario->tables);
    for (json_value table = json_get_first(&details); json_exists(table); table = json_get_next(table)) {
        scenario->tables[scenario->table_count++] = read_table(table);
    }
}

uint16_t read_table_index(json_value detail, const scenario_def* scenario) {
    if (!json_exists(detail)) {
        return HEED_NO_TABLE;
    }
    return (uint16_t)json_read_index(detail, scenario->table_count, "details");
}

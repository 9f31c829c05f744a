// A scenario file's tables of levels of detail.
#pragma once

#include "common/json.h"
#include "scenario/scenario.h"

/// Rejects every table that the library would reject.
void read_details(json_value details, scenario_def* scenario);

/// An object's `detail`, or HEED_NO_TABLE if it has none.
uint16_t read_table_index(json_value detail, const scenario_def* scenario);

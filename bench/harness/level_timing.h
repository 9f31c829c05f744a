// Times a world with default settings while its one view follows a path through a level. Every object is static.
#pragma once

#include "scenes/camera_path.h"

/// Of the timed frames. A frame sets the view and updates the world, and counts with its fastest round.
typedef struct path_timing {
    double mean_us, worst_us;
    /// Of the objects in the frustum.
    double hidden_percent;
    /// Covers every object's state in every timed frame.
    uint64_t state_hash;
} path_timing;

/// In CPU time.
path_timing time_path(const level_data* level, const camera_path* path);

/// Returns the mean elapsed time with one worker over that with two, which take turns. Exits if their states differ.
double measure_path_speedup(const level_data* level, const camera_path* path);

/// Reports NAME.mean_us, NAME.worst_us and NAME.hidden_percent.
void report_path_timing(const char* name, path_timing timing);

// What the command works out about a model for itself: the floors, stand-in agents on them, and a walk.
#pragma once

#include "navigation/flight.h"
#include "navigation/floors.h"

#define TOO_COMPLEX_TEXT "the search for floors gave up, as it does where very many triangles overlap"

typedef struct level_survey {
    level_summary level;
    floors_summary floors;
    /// The model's scenario with the agents in place of its objects. There are none if no floor was found.
    /// It borrows the occluders and the views.
    scenario_def agents;
    bool is_walk;
    /// The frames in which the camera is where no player could be, or is about to pass through a wall.
    uint32_t out_of_bounds_frame_count;
} level_survey;

/// `scenario` is a flight, and outlives the survey.
/// With `uses_walk`, a walk replaces the flight's cameras, and a level with no floor is rejected.
level_survey survey_level(scenario_def* scenario, const level_summary* level, bool uses_walk);

void free_survey(level_survey* survey);

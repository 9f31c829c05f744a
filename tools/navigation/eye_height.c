#include "navigation/eye_height.h"

#include <float.h>
#include <math.h>

constexpr double FRACTION_OF_RADIUS = 0.015;
constexpr double MAX_FRACTION_OF_HEIGHT = 0.4;
/// Of the height of one of the lower rooms.
constexpr double MIN_FRACTION_OF_ROOM = 0.2;
constexpr double MAX_FRACTION_OF_ROOM = 0.6;

constexpr double EYE_HEIGHT_IN_METRES = 1.7;
/// A guess within this factor of a person's eye height, in metres, centimetres or millimetres, is taken to mean that.
constexpr double UNIT_TOLERANCE = 3;
/// A level that is this large would hold a person if it were in metres, as glTF specifies. A smaller one is a
/// miniature.
constexpr double MIN_HEIGHT_IN_METRES = 2.5;
constexpr double MIN_RADIUS_IN_METRES = 5;

static double snap_to_usual_units(double guess) {
    static const double units_per_metre[] = {1, 100, 1000};
    for (size_t i = 0; i < sizeof units_per_metre / sizeof *units_per_metre; i++) {
        double usual = EYE_HEIGHT_IN_METRES * units_per_metre[i];
        if (guess > usual / UNIT_TOLERANCE && guess < usual * UNIT_TOLERANCE) {
            return usual;
        }
    }
    return guess;
}

float guess_eye_height(const level_overview* overview, heed_box area) {
    double height = (double)area.max.y - area.min.y;
    double radius = hypot(hypot((double)area.max.x - area.min.x, height), (double)area.max.z - area.min.z) / 2;
    double guess = FRACTION_OF_RADIUS * radius;
    // A bare plane has no height to go by.
    if (height > radius / 1000) {
        guess = fmin(guess, MAX_FRACTION_OF_HEIGHT * height);
    }
    if (height >= MIN_HEIGHT_IN_METRES && radius >= MIN_RADIUS_IN_METRES) {
        guess = fmax(guess, EYE_HEIGHT_IN_METRES);
    }
    // fmin and fmax ignore the NaN of a level without rooms.
    double room = overview_measure_room_height(overview, guess / 4), max_guess = MAX_FRACTION_OF_ROOM * room;
    guess = fmin(fmax(guess, MIN_FRACTION_OF_ROOM * room), max_guess);
    return fmaxf((float)fmin(snap_to_usual_units(guess), max_guess), FLT_MIN);
}

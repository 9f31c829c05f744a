#include "cli/payoff.h"

#include <math.h>
#include <stdio.h>

// What a game is assumed to spend on whatever it does not cull. The report prints them.
constexpr double MICROSECONDS_PER_OBJECT = 2;
constexpr double NANOSECONDS_PER_TRIANGLE = 0.5;
constexpr double MICROSECONDS_PER_AGENT = 20;

static double estimate_object_saving(occlusion_effect objects) {
    return MICROSECONDS_PER_OBJECT * objects.occluded_count +
           NANOSECONDS_PER_TRIANGLE / 1000 * objects.occluded_triangle_count;
}

static void print_conclusion(occlusion_effect objects, occlusion_effect agents) {
    double object_saving = estimate_object_saving(objects);
    double agent_saving = MICROSECONDS_PER_AGENT * agents.occluded_count;
    // Adding the two costs counts the drawing of occluders twice, which errs against occlusion.
    double shortfall = objects.microseconds + agents.microseconds - object_saving;
    printf("conclusion  Occlusion ");
    if (object_saving == 0 && agent_saving == 0) {
        printf("does not pay: it hides nothing. Leave out the occluders.\n");
    } else if (object_saving > objects.microseconds) {
        printf("pays: the objects that it hides would take %.1f us, and it takes %.1f us.\n", object_saving,
               objects.microseconds);
    } else if (agent_saving > shortfall) {
        printf("pays only with about %.0f or more characters in the level: it hides %.0f%% of them, and too few "
               "objects.\n",
               fmax(ceil(agents.object_count * shortfall / agent_saving), 1),
               100 * agents.occluded_count / agents.object_count);
    } else {
        printf(
            "does not pay: what it hides would take %.1f us, and it takes %.1f us. Use fewer or simpler occluders.\n",
            object_saving + agent_saving, objects.microseconds + agents.microseconds);
    }
}

void print_payoff(occlusion_effect objects, occlusion_effect agents) {
    printf("\ncost        occlusion adds %.1f us a frame", objects.microseconds);
    if (agents.object_count > 0) {
        printf(" for the objects, and %.1f us for the agents", agents.microseconds);
    }
    printf("\nsaving      %.1f objects a frame, at an assumed %g us each", objects.occluded_count,
           MICROSECONDS_PER_OBJECT);
    if (objects.occluded_triangle_count > 0) {
        printf("; %.0f triangles, at %g ns", objects.occluded_triangle_count, NANOSECONDS_PER_TRIANGLE);
    }
    if (agents.object_count > 0) {
        printf("; %.1f agents, at %g us", agents.occluded_count, MICROSECONDS_PER_AGENT);
    }
    printf("\n");
    print_conclusion(objects, agents);
}

// A user's first program, in what C and C++ have in common. It succeeds if heed links, runs and is the right version.
#ifdef AMALGAMATED
#include "heed.h"
#else
#include <heed/heed.h>
#endif

#include <stdio.h>
#include <string.h>

#if defined(EXPECT_OLDEST_STANDARD) && (__STDC_VERSION__ > 201710L || __cplusplus > 201103L)
#error "linking heed::heed raised the consumer's language standard"
#endif

int main(int argument_count, char** arguments) {
    heed_sphere spheres[] = {{{0, 0, -10}, 1}, {{0, 0, 10}, 1}};
    heed_vec3 eye = {0, 0, 0}, target = {0, 0, -1}, up = {0, 1, 0};
    heed_group_def def = heed_default_group_def();
    heed_group* group = NULL;
    heed_lens lens;
    if (heed_lens_look_at(eye, target, up, 1.05f, 1.5f, 0.1f, 500, &lens) != HEED_OK ||
        heed_group_create(&def, &group) != HEED_OK) {
        return 1;
    }
    heed_view view = heed_lens_view(&lens);
    heed_result result = heed_group_update(group, &view, spheres, 2, sizeof spheres[0]);
    heed_group_events events = heed_group_get_events(group);
    bool is_correct = result == HEED_OK && events.count == 2 && heed_state_is_visible(events.items[0].change.current) &&
                      !heed_state_is_visible(events.items[1].change.current);
    heed_group_destroy(group);
    printf("heed %s, %s\n", heed_version(), heed_kernel_name(heed_best_kernel()));
    return is_correct && argument_count == 2 && strcmp(arguments[1], heed_version()) == 0 ? 0 : 1;
}

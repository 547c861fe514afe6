/* Wrong calls are refused and change nothing, and right ones work up to the very end. Its argument is a file to save. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

static SiltWorld *world;
static const char *path;

static void save_at_exit(void) {
    EXPECT(!silt_step(NULL) && strstr(silt_error(), "null"));
    EXPECT(silt_step(world) && silt_world_save(world, path));
    silt_world_free(world);
}

int main(int count, char **arguments) {
    const SiltShape pool = {1, 20, 38, 19, 0};
    const float radii[] = {NAN, INFINITY, -1};
    SiltMeasure measure;
    path = arguments[count - 1];
    atexit(save_at_exit);
    EXPECT(silt_world_new(40, 40, &world) && silt_set_threads(world, 2));

    EXPECT(!silt_add_fish(world, 0, 5, pool, 2, 1));
    EXPECT(!silt_add_fish(world, 1, 5, pool, 1, 2) && strstr(silt_error(), "no school number 1"));
    EXPECT(silt_add_fish(world, 0, 5, pool, 1, 2));

    for (int nth = 0; nth < 3; nth++) {
        EXPECT(!silt_measure(world, (SiltShape){9, 9, 0, 0, radii[nth]}, &measure) && strstr(silt_error(), "radius"));
    }
    EXPECT(silt_measure(world, (SiltShape){9, 9, 0, 0, 3e38f}, &measure));
    EXPECT(silt_step(world) && silt_world_save(world, path));
    return 0;
}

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

static void break_ground(void) {
    SiltWorld *quarry;
    SiltEvent events[4];
    SiltLooseMatter loose;
    uint8_t picture[4 * 20 * 2];
    uint32_t rock;
    int32_t x, y;
    size_t count;
    memset(picture, 200, sizeof picture);
    EXPECT(silt_world_new(40, 40, &quarry) && silt_use_preset(quarry, "game") && silt_material(quarry, "rock", &rock));
    EXPECT(!silt_paint_picture(quarry, rock, 1, 10, 20, 3, picture, sizeof picture) && strstr(silt_error(), "bytes"));
    EXPECT(silt_paint_picture(quarry, rock, 1, 10, 20, 2, picture, sizeof picture));
    EXPECT(!silt_dig(quarry, (SiltShape){4, 8, 2, 6, 0}, NAN) && silt_dig(quarry, (SiltShape){4, 8, 2, 6, 0}, 5));
    EXPECT(silt_step(quarry) && silt_events(quarry, events, 4, &count) && count == 2);
    EXPECT(events[0].kind == SILT_EVENT_BROKEN && events[0].subject == rock && events[0].other == 4);
    EXPECT(silt_event_place(quarry, 0, &x, &y) && x == 5 && y == 11 && !silt_event_place(quarry, 2, &x, &y));
    EXPECT(events[1].kind == SILT_EVENT_DETACHED && silt_loose_matter(quarry, &loose, 1, &count));
    EXPECT(count == 30 && loose.body == events[1].subject && loose.material == rock);
    silt_world_free(quarry);
}

int main(int count, char **arguments) {
    const SiltShape pool = {1, 20, 38, 19, 0};
    const float radii[] = {NAN, INFINITY, -1};
    SiltMeasure measure;
    path = arguments[count - 1];
    atexit(save_at_exit);
    break_ground();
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

/* Floats a plank among fish, and checks what the API promises. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "siltwater.h"

#define CHECK(call) \
    if (!(call)) return fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), 1

int main(void) {
    SiltWorld *world;
    uint32_t water, school;
    SiltShape pool = {.x = 1, .y = 40, .width = 126, .height = 39};
    CHECK(silt_world_new(128, 80, &world));
    CHECK(silt_set_threads(world, 2));
    CHECK(silt_use_preset(world, "game") && !silt_use_preset(world, "gmae"));
    CHECK(silt_material(world, "water", &water));
    CHECK(silt_paint(world, water, pool, 0, 0));
    CHECK(silt_add_school(world, &school) && silt_scatter_fish(world, school, 20, pool, 1, 2));

    uint8_t mask[40 * 10];
    uint64_t plank;
    memset(mask, 1, sizeof mask);
    CHECK(silt_add_body(world, mask, 40, 10, (SiltPose){.position = {64, 34}}, 0.5f, SILT_CONTROL_DYNAMIC, SILT_BUOYANCY_PRESSURE, &plank));

    size_t events = 0;
    for (int frame = 0; frame < 2000; frame++) {
        size_t count;
        CHECK(silt_advance(world, 1.0 / 60));
        CHECK(silt_events(world, NULL, 0, &count));
        events += count;
    }

    SiltBody body;
    SiltAccount account;
    SiltFishInfo fish[20];
    size_t count;
    SiltCastResult hit;
    static uint8_t rgba[128 * 80 * 4];
    CHECK(silt_body(world, plank, &body) && fabsf(body.submerged_fraction - 0.5f) < 0.05f && events > 0);
    CHECK(silt_account(world, water, &account) && account.now == 126 * 39);
    CHECK(silt_all_fish(world, fish, 20, &count) && count == 20 && fish[0].position[1] > 36);
    CHECK(silt_cast_line(world, body.pose.position[0], 5, body.pose.position[0], 70, silt_default_filter(), &hit));
    CHECK(hit.body == plank && hit.position[1] < 36);
    CHECK(silt_render(world, SILT_VIEW_MATERIAL, 0, 0, 128, 80, rgba, sizeof rgba) && rgba[3] == 255);

    SiltCheckpoint *checkpoint;
    uint64_t before, after;
    CHECK(silt_hash(world, &before) && silt_checkpoint(world, &checkpoint));
    CHECK(silt_blast(world, 64, 50, 20, 1) && silt_step(world) && silt_rewind(world, checkpoint));
    CHECK(silt_hash(world, &after) && after == before);

    CHECK(!silt_step(NULL) && !silt_advance(world, NAN) && !silt_paint(world, 999, pool, 0, 0));
    CHECK(!silt_material(world, "watr", &water) && strstr(silt_error(), "water"));

    printf("the plank floats %.0f%% under\n", 100 * body.submerged_fraction);
    silt_checkpoint_free(checkpoint);
    silt_world_free(world);
    return 0;
}

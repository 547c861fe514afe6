/* A program written against release 0.1.0, which calls every function of its C API. It must never be edited.
 * It is built with that release's header, which checks the binary interface, and with today's.
 * Usage: program STORED_SNAPSHOT SCRATCH_FILE */
#include <math.h>
#include <siltwater.h>
#include <stdio.h>
#include <string.h>

#define CHECK(call) \
    if (!(call)) return fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), 1

static int cells(SiltWorld *world) {
    uint32_t water, sand, width, height;
    SiltShape pool = {1, 30, 98, 29, 0}, ball = {20, 10, 0, 0, 3}, spout = {80, 3, 2, 2, 0};
    CHECK(silt_size(world, &width, &height) && width == 100 && height == 60);
    CHECK(silt_material(world, "water", &water) && water == 8 && silt_material(world, "sand", &sand));
    CHECK(silt_paint(world, water, pool, 0, 0) && silt_paint(world, sand, ball, 0.1f, 0));
    CHECK(silt_impulse(world, ball, 0.1f, 0) && silt_blast(world, 20, 40, 5, 0.1f));
    CHECK(silt_emit(world, water, spout, 0.5f, 4));
    CHECK(silt_set_threads(world, 2) && silt_set_gravity(world, 0, 0.0027f) && silt_set(world, "friction", 0.5));
    CHECK(silt_step(world) && silt_set_clock(world, 100, 8) && silt_advance(world, 0.055));

    SiltCell cell;
    SiltMeasure measure;
    SiltAccount account;
    SiltHit hit;
    CHECK(silt_cell(world, 90, 55, &cell) && cell.material == water && cell.fill > 0.9f && cell.pressure > 0);
    CHECK(fabsf(cell.velocity[0]) + fabsf(cell.velocity[1]) < 0.1f);
    CHECK(silt_measure(world, pool, &measure) && measure.liquid > 2800 && measure.solid == 0);
    CHECK(measure.pressure > 0 && fabsf(measure.flow[0]) + fabsf(measure.flow[1]) < 0.1f);
    CHECK(silt_account(world, water, &account) && account.now == 2844 && account.added == 2844 && !account.removed);
    CHECK(silt_cast(world, 0, 0, 90.5f, 20, 90.5f, 70, &hit) && hit.hit && hit.fraction < 1 && hit.material == 7);
    CHECK(fabsf(hit.position[1] - 59) < 0.01f && hit.normal[1] == -1);

    static uint8_t rgba[100 * 60 * 4];
    uint32_t views[] = {SILT_VIEW_MATERIAL, SILT_VIEW_PRESSURE, SILT_VIEW_SPEED, SILT_VIEW_MOTION};
    for (int nth = 0; nth < 4; nth++) {
        CHECK(silt_render(world, views[nth], 0, 0, 100, 60, rgba, sizeof rgba) && rgba[3] == 255);
    }
    CHECK(!silt_material(world, "watr", &water) && strstr(silt_error(), "water") && !silt_step(NULL));
    return 0;
}

static int dwellers(SiltWorld *world) {
    uint32_t controls[] = {SILT_CONTROL_DYNAMIC, SILT_CONTROL_KINEMATIC, SILT_CONTROL_HOST, SILT_CONTROL_DYNAMIC};
    uint32_t modes[] = {SILT_BUOYANCY_PRESSURE, SILT_BUOYANCY_SAMPLED, SILT_BUOYANCY_SIMPLE, SILT_BUOYANCY_NONE};
    uint8_t mask[10 * 4];
    uint64_t ids[4], parts[4];
    memset(mask, 1, sizeof mask);
    for (int nth = 0; nth < 4; nth++) {
        SiltPose pose = {{15 + 20.0f * nth, 45}, 0, {0, 0}, 0};
        CHECK(silt_add_body(world, mask, 10, 4, pose, 0.5f, controls[nth], modes[nth], &ids[nth]));
    }

    SiltEvent events[8];
    SiltBody body;
    size_t count;
    CHECK(silt_step(world) && silt_events(world, events, 8, &count) && count == 4);
    CHECK(events[0].step == 7 && events[0].kind == SILT_EVENT_SUBMERGED);
    CHECK(events[1].subject == ids[1] && events[1].other == SILT_NO_ID);
    CHECK(SILT_EVENT_SURFACED == 1 && SILT_EVENT_TOUCHED == 2 && SILT_EVENT_PARTED == 3);
    CHECK(SILT_EVENT_ENTERED_WATER == 4 && SILT_EVENT_LEFT_WATER == 5 && SILT_EVENT_BURIED == 6 && SILT_EVENT_FREED == 7);
    CHECK(silt_body(world, ids[2], &body) && body.pose.position[0] == 55 && body.mass == 20 && body.inertia > 0);
    CHECK(body.submerged_fraction > 0.9f && body.force[1] < 0 && isfinite(body.torque + body.drag[0] + body.drag_torque));
    CHECK(silt_set_pose(world, ids[0], (SiltPose){{50, 10}, 0, {0, 0}, 0}));
    CHECK(silt_carve_body(world, ids[0], (SiltShape){48, 1, 1, 20, 0}, parts, 4, &count) && count == 2);
    CHECK(silt_remove_body(world, parts[1]) && !silt_body(world, parts[1], &body));

    SiltFish fish;
    CHECK(silt_add_fish(world, 0, 5, (SiltShape){10, 50, 80, 8, 0}, 1, 2) && silt_remove_fish(world, 4));
    CHECK(silt_fish(world, &fish) && fish.count == 4 && fish.id[3] == 3 && fish.x[0] >= 10 && fish.y[0] >= 50);
    CHECK(fabsf(hypotf(fish.heading_x[0], fish.heading_y[0]) - 1) < 0.01f && fish.radius[0] >= 1);
    return 0;
}

int main(int count, char **arguments) {
    SiltWorld *world, *other;
    SiltCheckpoint *checkpoint;
    uint64_t before, after;
    CHECK(count == 3 && silt_world_new(100, 60, &world) && !cells(world) && !dwellers(world));
    CHECK(silt_hash(world, &before) && silt_checkpoint(world, &checkpoint) && silt_world_save(world, arguments[2]));
    CHECK(silt_step(world) && silt_rewind(world, checkpoint) && silt_hash(world, &after) && after == before);
    CHECK(silt_world_load(arguments[2], &other) && silt_hash(other, &after) && after == before);
    silt_checkpoint_free(checkpoint);
    silt_world_free(world);
    silt_world_free(other);
    CHECK(silt_world_load(arguments[1], &world) && silt_world_from_scene("size = [9, 9]", &other));
    CHECK(silt_step(world) && silt_step(other));
    silt_world_free(world);
    silt_world_free(other);
    return 0;
}

/* What a game's own loop needs: its job system and profiler, pictures in parts, lists, and snapshots in memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

static int depth, zones, tasks;
static SiltTask *queue[4096];

static uint64_t begin(void *user, uint32_t stage, const int32_t *chunk) {
    char name[32];
    size_t count;
    EXPECT(user == &zones && silt_stage_name(stage, name, sizeof name, &count));
    zones += chunk && !strcmp(name, "liquid");
    return (uint64_t)++depth;
}

static void end(void *user, uint64_t token) {
    EXPECT(user == &zones && token == (uint64_t)depth--);
}

/* Its helper is very late. */
static void submit(void *user, SiltTask *task) {
    EXPECT(user == queue && tasks < 4096);
    queue[tasks++] = task;
}

int main(void) {
    static char text[8192];
    SiltWorld *world, *copy;
    size_t count;
    EXPECT(!silt_world_from_scene("size = [9, 9]\nsede = 1", &world) && silt_error_line() == 2);
    EXPECT(silt_scene_text("mill", text, sizeof text, &count) && count <= sizeof text && silt_world_from_scene(text, &world));
    EXPECT(silt_set_profiler(world, begin, end, &zones) && silt_set_executor(world, 1, submit, queue));

    uint32_t school, fish;
    double value;
    SiltFishInfo info;
    SiltLure lure = {{50, 50}, 30, 1};
    EXPECT(silt_add_school(world, &school) && silt_set_school_color(world, school, 1, 2, 3) && silt_set_lures(world, &lure, 1));
    EXPECT(!silt_school_set(world, school, "wings", 2) && silt_get(world, "stride", &value) && value == 0);
    EXPECT(silt_place_fish(world, school, 50, 8, 0, 0, 2, &fish));
    for (int step = 0; step < 20; step++) EXPECT(silt_step(world));
    EXPECT(silt_fish_info(world, fish, &info) && info.state == SILT_FISH_STRANDED && info.school == school);

    SiltStats stats;
    EXPECT(silt_stats(world, &stats) && stats.threads == 2 && stats.awake_cells > 0 && zones > 0 && depth == 0 && tasks > 0);
    for (int nth = 0; nth < tasks; nth++) EXPECT(silt_task_run(queue[nth]));

    uint64_t body, hashes[2];
    SiltBody details;
    SiltJointEntry joint;
    EXPECT(silt_bodies(world, &body, 1, &count) && count > 1 && silt_body(world, body, &details));
    EXPECT(silt_body_pixels(world, body, NULL, 0, &count) && count == details.size[0] * details.size[1]);
    EXPECT(silt_joints(world, &joint, 1, &count) && count > 0 && joint.kind == SILT_JOINT_HINGE);

    SiltSnapshot snapshot;
    EXPECT(silt_snapshot(world, &snapshot) && !silt_world_from_snapshot(snapshot.bytes, snapshot.length - 1, 1 << 30, &copy));
    EXPECT(silt_world_from_snapshot(snapshot.bytes, snapshot.length, 1 << 30, &copy));
    EXPECT(silt_hash(world, hashes) && silt_hash(copy, hashes + 1) && hashes[0] == hashes[1]);
    silt_snapshot_free(snapshot);
    silt_world_free(copy);
    silt_world_free(world);

    static uint8_t rgba[64][256][4];
    const SiltRect *areas, viewport = {0, 0, 256, 64};
    const uint8_t red[3] = {255, 0, 0};
    uint32_t wall;
    SiltPainter *painter;
    SiltChunk chunk;
    EXPECT(silt_world_new(256, 64, &world) && silt_material(world, "wall", &wall) && silt_painter_new(&painter));
    EXPECT(silt_painter_set_color(painter, world, wall, red) && silt_take_changed(world, &areas, &count));
    EXPECT(silt_painter_draw(painter, world, viewport, 1, **rgba, sizeof rgba, &areas, &count) && rgba[9][130][3] == 0);
    EXPECT(silt_paint(world, wall, (SiltShape){130, 9, 1, 1, 0}, 0, 0));
    EXPECT(silt_painter_draw(painter, world, viewport, 1, **rgba, sizeof rgba, &areas, &count) && count == 1 && areas->x == 128);
    EXPECT(rgba[9][130][0] == 255 && rgba[9][130][3] == 255);
    EXPECT(silt_take_changed(world, &areas, &count) && count == 1 && silt_chunk(world, areas->x, areas->y, &chunk));
    EXPECT(chunk.materials[9 * 64 + 2] == wall && !chunk.heat && !silt_chunk(world, 70, 9, &chunk));
    silt_painter_free(painter);
    silt_world_free(world);
    return 0;
}

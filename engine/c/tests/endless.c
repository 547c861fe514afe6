/* A world scrolls over a map, on the shipped stores and on one of the host's own. Its argument is a file to save. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

static uint32_t water, wall;

static void generate(void *user, int64_t x, int64_t y, uint8_t *materials) {
    (void)x;
    ++*(int *)user;
    for (int row = 0; row < 64; row++) {
        memset(materials + 64 * row, y + row < 100 ? 0 : y + row < 120 ? water : wall, 64);
    }
}

/* Three rows of sixteen chunks. It has no room for more, and cannot save. */
static struct {
    uint8_t *bytes;
    size_t length;
} shelf[3][16];

static bool get(void *user, int32_t column, int32_t row, SiltBytes *answer) {
    (void)user;
    return column >= 16 || !shelf[row][column].bytes || silt_bytes_set(answer, shelf[row][column].bytes, shelf[row][column].length);
}

static bool put(void *user, int32_t column, int32_t row, const uint8_t *bytes, size_t length) {
    (void)user;
    if (column >= 16) return false;
    shelf[row][column].bytes = memcpy(realloc(shelf[row][column].bytes, length), bytes, length);
    shelf[row][column].length = length;
    return true;
}

static bool save(void *user, const uint8_t *world, size_t length) { return (void)user, (void)world, (void)length, false; }
static bool revert(void *user, SiltBytes *world) { return (void)user, (void)world, true; }

static SiltWorld *there_and_back(SiltMap *map, const int *generated) {
    SiltWorld *world;
    SiltScrolled scrolled;
    uint64_t before, after;
    int64_t x, y;
    const int earlier = *generated;
    EXPECT(silt_map_open(map, &world) && !world && silt_world_new(256, 192, &world));
    EXPECT(silt_material(world, "water", &water) && silt_material(world, "wall", &wall));
    EXPECT(silt_map_start(map, world, 0, 0, &scrolled) && scrolled.count == 12 && scrolled.generated[11].x == 192);
    EXPECT(silt_step(world) && silt_hash(world, &before));
    EXPECT(silt_map_follow(map, world, 128 + 6 * 64, 96, &scrolled) && scrolled.shift[0] == -384);
    EXPECT(silt_origin(world, &x, &y) && x == 384 && y == 0);
    EXPECT(silt_map_scroll(map, world, -6, 0, &scrolled) && scrolled.count == 0 && *generated == earlier + 24);
    EXPECT(silt_hash(world, &after) && after == before);
    return world;
}

int main(int count, char **arguments) {
    const char *path = arguments[count - 1];
    const SiltFocus focus = {{64, 64, 10, 10}, {0, 0}};
    SiltMap *map;
    SiltWorld *world, *opened;
    SiltSave *taken;
    SiltCheckpoint *checkpoint;
    SiltScrolled scrolled;
    uint64_t saved, found;
    int generated = 0;
    bool paused;

    remove(path);
    EXPECT(silt_map_new(generate, &generated, path, &map));
    world = there_and_back(map, &generated);
    EXPECT(silt_set_focus(world, &focus, 1) && silt_is_paused(world, 130, 70, &paused) && paused);
    EXPECT(silt_hash(world, &saved) && silt_map_save(map, world, &taken) && silt_checkpoint(world, &checkpoint));
    EXPECT(silt_set_focus(world, NULL, 0) && silt_step(world) && silt_save_write(taken));
    EXPECT(silt_map_open(map, &opened) && silt_hash(opened, &found) && found == saved);
    silt_map_free(map), silt_world_free(world), silt_world_free(opened);
    EXPECT(silt_checkpoint_save(checkpoint, path) && silt_world_load(path, &opened));
    EXPECT(silt_hash(opened, &found) && found == saved);
    silt_checkpoint_free(checkpoint), silt_world_free(opened);

    EXPECT(!silt_map_new(NULL, NULL, NULL, &map) && silt_map_new(generate, &generated, NULL, &map));
    silt_world_free(there_and_back(map, &generated));
    silt_map_free(map);

    EXPECT(silt_map_with_store(generate, &generated, (SiltStore){NULL, get, put, save, revert}, &map));
    world = there_and_back(map, &generated);
    EXPECT(silt_map_scroll(map, world, 16, 0, &scrolled) && !silt_map_scroll(map, world, 1, 0, &scrolled));
    EXPECT(strstr(silt_error(), "chunk 16, 0 of the map cannot be stored"));
    EXPECT(silt_map_save(map, world, &taken) && !silt_save_write(taken) && strstr(silt_error(), "`save` has failed"));
    silt_map_free(map), silt_world_free(world);
    return 0;
}

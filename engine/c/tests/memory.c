/* Under a cap on memory, each way to need more ends in a result or in an error that gives the amount, and loses nothing. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

/* Allows so many megabytes beyond what is mapped now, or with 0 any. */
static void cap(rlim_t megabytes) {
    struct rlimit limit;
    unsigned long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fscanf(file, "%lu", &pages) == 1 && fclose(file) == 0 && getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = megabytes ? pages * sysconf(_SC_PAGESIZE) + (megabytes << 20) : limit.rlim_max;
    EXPECT(setrlimit(RLIMIT_AS, &limit) == 0);
}

static bool is_short(bool succeeded) {
    return !succeeded && strstr(silt_error(), "not enough memory") && strstr(silt_error(), " MB more");
}

static SiltWorld *scene(const char *text) {
    SiltWorld *world;
    EXPECT(silt_world_from_scene(text, &world));
    return world;
}

static uint64_t hash(SiltWorld *world) {
    uint64_t hash;
    EXPECT(silt_hash(world, &hash));
    return hash;
}

static void vast_edits_are_refused_and_small_ones_go_on(void) {
    SiltWorld *world = scene("preset = 'game'\nsize = [8192, 8192]\nfill = [{material = 'ice', rect = [1, 1, 8190, 8190]}]");
    uint64_t before;
    for (int step = 0; step < 20; step++) EXPECT(silt_step(world));
    before = hash(world);
    EXPECT(is_short(silt_dig(world, (SiltShape){1, 1, 8190, 8190, 0}, 9)));
    EXPECT(is_short(silt_blast(world, 4096, 4096, 3900, 50)));
    EXPECT(hash(world) == before);
    EXPECT(silt_blast(world, 4096, 4096, 60, 50) && silt_step(world));
    /* It fades below the hardness of ice a short way from its centre. */
    EXPECT(silt_blast(world, 2000, 2000, 1500, 1.65) && silt_step(world));
    silt_world_free(world);
}

/* It runs until a step is refused, and then on without the cap, to the bits of a world that was never stopped. */
static void stops_and_goes_on(rlim_t megabytes, const char *text) {
    SiltWorld *world = scene(text), *unstopped;
    uint64_t steps = 0, before;
    cap(megabytes);
    while (before = hash(world), silt_step(world)) EXPECT(++steps < 5000);
    EXPECT(is_short(false) && steps > 0 && hash(world) == before && is_short(silt_advance(world, 0.1)));
    cap(0);
    unstopped = scene(text);
    for (uint64_t step = 0; step < steps + 4; step++) EXPECT(silt_step(unstopped) && (step >= 4 || silt_step(world)));
    EXPECT(hash(world) == hash(unstopped));
    silt_world_free(world);
    silt_world_free(unstopped);
}

static void checkpoints_pile_up(void) {
    static SiltCheckpoint *checkpoints[1000];
    SiltWorld *world = scene("size = [600, 600]\nfill = [{material = 'water', rect = [1, 1, 400, 598]}]");
    uint64_t first = hash(world);
    int count = 0;
    cap(200);
    while (silt_checkpoint(world, &checkpoints[count]) && ++count < 1000 && silt_step(world)) {}
    EXPECT(is_short(false) && count > 4);
    while (count > 1) silt_checkpoint_free(checkpoints[--count]);
    EXPECT(silt_step(world) && silt_rewind(world, checkpoints[0]) && hash(world) == first);
    silt_checkpoint_free(checkpoints[0]);
    silt_world_free(world);
    cap(0);
}

static void joints_pile_up(void) {
    SiltWorld *world = scene("size = [100, 100]\nbody = [{rect = [20, 20, 4, 4]}, {rect = [30, 20, 4, 4]}]");
    SiltJoint weld = {.kind = 4, .at = {27, 22}, .to = {27, 22}};
    uint64_t id;
    cap(100);
    for (int count = 0; count < 150000; count++) EXPECT(silt_add_joint(world, 0, 1, weld, &id));
    EXPECT(is_short(silt_step(world)));
    cap(0);
    silt_world_free(world);
}

int main(void) {
    cap(600);
    vast_edits_are_refused_and_small_ones_go_on();
    checkpoints_pile_up();
    joints_pile_up();
    /* Sand that drifts over more and more chunks, gunpowder that all catches at once, and a dig that a scene has set. */
    stops_and_goes_on(80, "size = [3000, 3000]\ngravity = [0, 0]\n"
                      "source = [{material = 'sand', rect = [1, 2, 2998, 1], rate = 2, velocity = [0, 0.25]}]");
    stops_and_goes_on(100, "preset = 'game'\nsize = [2048, 2048]\n"
                      "fill = [{material = 'gunpowder', rect = [1, 1700, 2046, 347], temperature = 600, step = 5}]");
    stops_and_goes_on(100, "preset = 'game'\nsize = [2048, 2048]\n"
                      "fill = [{material = 'rock', rect = [1, 1, 2046, 2046]}]\n"
                      "dig = [{rect = [1, 1, 2046, 2046], strength = 9, step = 5}]");
    return 0;
}

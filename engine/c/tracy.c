/* Shows Siltwater's zones inside the frames of a program that has Tracy. Build it as C11, with Tracy's client. */
#include <stdio.h>
#include <stdlib.h>

#include "siltwater.h"
#include "tracy/TracyC.h"

#define MOST_STAGES 64
#define DEEPEST 16

/* Tracy reads a zone's place and name later, so they must last. */
static struct ___tracy_source_location_data places[MOST_STAGES];
static char names[MOST_STAGES][32];

/* A zone's context may not fit the token, but zones nest on each thread. */
static _Thread_local TracyCZoneCtx open_zones[DEEPEST];
static _Thread_local uint64_t depth;

static uint64_t begin(void *user, uint32_t stage, const int32_t *chunk) {
    (void)user, (void)chunk;
    open_zones[depth] = ___tracy_emit_zone_begin(&places[stage], 1);
    return depth++;
}

static void end(void *user, uint64_t token) {
    (void)user;
    ___tracy_emit_zone_end(open_zones[depth = token]);
}

int main(int count, char **arguments) {
    size_t length;
    for (uint32_t stage = 0; stage < MOST_STAGES && silt_stage_name(stage, names[stage], sizeof names[0], &length); stage++) {
        places[stage] = (struct ___tracy_source_location_data){.name = names[stage], .function = "silt_step", .file = __FILE__};
    }

    SiltWorld *world;
    uint64_t source;
    SiltEmitter spring = {.shape = {.x = 20, .y = 10, .width = 4, .height = 4}, .rate = 0.5f};
    bool works = silt_world_new(256, 128, &world) && silt_set_threads(world, 2) && silt_set_profiler(world, begin, end, NULL) &&
                 silt_material(world, "water", &spring.material) && silt_add_emitter(world, &spring, &source);
    for (int frames = count > 1 ? atoi(arguments[1]) : 600; works && frames > 0; frames--) {
        TracyCZoneN(frame, "frame", 1);
        works = silt_advance(world, 1.0 / 60);
        TracyCZoneEnd(frame);
        TracyCFrameMark;
    }
    if (!works) return fprintf(stderr, "%s\n", silt_error()), 1;
    silt_world_free(world);
    return 0;
}

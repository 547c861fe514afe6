/* A host's floating-point mode changes no bit, raises no signal, and is still there afterwards. */
#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

static const char *const SCENE =
    "preset = 'game'\nsize = [200, 100]\n"
    "fill = [{material = 'water', rect = [1, 70, 198, 29]}, {material = 'lava', rect = [90, 40, 9, 9]},\n"
    "        {material = 'sand', rect = [140, 20, 20, 20]}]\n"
    "body = [{rect = [20, 9, 8, 8], spin = 0.1, spin_damping = 0.5, gravity_scale = 0}, {rect = [50, 50, 20, 6]}]\n"
    "school = [{count = 20, rect = [1, 72, 80, 20]}]\n";

static void standard(void) {}

static void flush_to_zero(void) {
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
}

static void round_upwards(void) { fesetround(FE_UPWARD); }

static void trap_all(void) {
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
}

static pthread_t helper;
static bool has_helper;
static void (*host_mode)(void);

static void *start_helper(void *task) {
    host_mode();
    EXPECT(silt_task_run(task));
    return NULL;
}

static void submit(void *user, SiltTask *task) {
    (void)user;
    /* An earlier helper has started, or no new task would come. It may still be waiting for work. */
    if (has_helper) pthread_detach(helper);
    has_helper = true;
    EXPECT(pthread_create(&helper, NULL, start_helper, task) == 0);
}

static uint64_t run(void (*mode)(void)) {
    SiltWorld *world;
    uint64_t hash, sum = 0;
    int rounding, traps;
    (host_mode = mode)();
    rounding = fegetround(), traps = fegetexcept();
    EXPECT(silt_world_from_scene(SCENE, &world) && silt_set_executor(world, 1, submit, NULL));
    for (int step = 0; step < 300; step++) {
        EXPECT(step != 100 || silt_blast(world, 60, 70, 20, 3));
        EXPECT(silt_step(world) && silt_hash(world, &hash));
        sum += hash;
    }
    EXPECT(fegetround() == rounding && fegetexcept() == traps);
    silt_world_free(world);
    if (has_helper) pthread_join(helper, NULL);
    has_helper = false;
    fesetenv(FE_DFL_ENV);
    return sum;
}

int main(void) {
    const uint64_t expected = run(standard);
    EXPECT(run(flush_to_zero) == expected);
    EXPECT(run(round_upwards) == expected);
    EXPECT(run(trap_all) == expected);
    return 0;
}

/* The shared library can be unloaded and loaded again, and leaves no thread and no memory behind.
 * Its arguments are the library, and a file to save. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d\n", __LINE__), _Exit(1)))
#define CALL(name, ...) ((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__)

/* The ids of built-in materials. */
enum { WALL = 7, WATER = 8 };

static const char *library_path, *saved_path;

static long status(const char *key) {
    char line[256];
    long value = -1;
    FILE *file = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, file)) {
        if (!strncmp(line, key, strlen(key))) value = atol(line + strlen(key));
    }
    fclose(file);
    return value;
}

static void pools(void *user, int64_t x, int64_t y, uint8_t *materials) {
    (void)user, (void)x;
    memset(materials, y == 128 ? WALL : WATER, 64 * 32);
}

static void *load_and_play(void *unused) {
    void *library = dlopen(library_path, RTLD_NOW);
    SiltWorld *world;
    SiltMap *map;
    SiltSave *save;
    SiltScrolled scrolled;
    EXPECT(library && CALL(silt_world_new, 256, 192, &world) && CALL(silt_use_preset, world, "game"));
    remove(saved_path);
    EXPECT(CALL(silt_map_new, pools, NULL, saved_path, &map) && CALL(silt_map_start, map, world, 0, 0, &scrolled));
    EXPECT(CALL(silt_set_threads, world, 3));
    for (int step = 0; step < 8; step++) EXPECT(CALL(silt_step, world));
    EXPECT(CALL(silt_map_scroll, map, world, 1, 0, &scrolled));
    EXPECT(CALL(silt_map_save, map, world, &save) && CALL(silt_save_write, save));
    CALL(silt_map_free, map);
    EXPECT(CALL(silt_world_save, world, saved_path) && !CALL(silt_step, NULL));
    CALL(silt_world_free, world);
    EXPECT(dlclose(library) == 0 && !dlopen(library_path, RTLD_NOW | RTLD_NOLOAD));
    return unused;
}

int main(int count, char **arguments) {
    long kilobytes = 0;
    EXPECT(count == 3);
    library_path = arguments[1], saved_path = arguments[2];
    for (int round = 0; round < 100; round++) {
        pthread_t thread;
        /* A thread that has used the library also ends after that has gone. */
        if (round % 2) load_and_play(NULL);
        else EXPECT(pthread_create(&thread, NULL, load_and_play, NULL) == 0 && pthread_join(thread, NULL) == 0);
        if (round == 19) kilobytes = status("VmRSS:");
    }
    EXPECT(status("Threads:") == 1);
    EXPECT(status("VmRSS:") < kilobytes + 8192);
    return 0;
}

/* A program written against release 0.1.1, which finds all that its snapshot holds. It must never be edited.
 * It is built with that release's header and with today's. The header's own test keeps the other declarations.
 * Usage: program STORED_SNAPSHOT SCRATCH_FILE */
#include <math.h>
#include <siltwater.h>
#include <stdio.h>

#define CHECK(call) \
    if (!(call)) return fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), 1

static double amount(const SiltWorld *world, const char *name) {
    uint32_t material;
    SiltAccount account;
    return silt_material(world, name, &material) && silt_account(world, material, &account) ? account.now : -1;
}

static int is_whole(const SiltWorld *world) {
    CHECK(amount(world, "rock") == 2296 && amount(world, "chalk") == 223 && amount(world, "timber") == 84);
    CHECK(amount(world, "sand") == 30 && amount(world, "gravel") == 26 && amount(world, "snow") == 100);
    CHECK(amount(world, "fumes") == 100 && fabs(amount(world, "water") - 2219.747735) < 1e-6);

    size_t count;
    double value;
    SiltJointEntry joints[5];
    CHECK(silt_bodies(world, NULL, 0, &count) && count == 7 && silt_focus(world, NULL, 0, &count) && count == 1);
    CHECK(silt_joints(world, joints, 5, &count) && count == 5);
    CHECK(joints[0].kind == SILT_JOINT_ROPE && joints[1].kind == SILT_JOINT_HINGE && joints[4].kind == SILT_JOINT_WELD);
    CHECK(silt_loose_matter(world, NULL, 0, &count) && count > 63);
    CHECK(silt_get(world, "ambient", &value) && value == 15 && silt_get(world, "stride", &value) && value == 2);
    return 0;
}

int main(int count, char **arguments) {
    SiltWorld *world, *other;
    CHECK(count == 3 && silt_world_load(arguments[1], &world) && !is_whole(world));
    CHECK(silt_world_save(world, arguments[2]) && silt_world_load(arguments[2], &other) && !is_whole(other));
    for (int step = 0; step < 40; step++) CHECK(silt_step(world));
    /* The source goes on, and the second blast was still to come. */
    CHECK(amount(world, "sand") == 40 && amount(world, "rock") < 2296);
    silt_world_free(world);
    silt_world_free(other);
    return 0;
}

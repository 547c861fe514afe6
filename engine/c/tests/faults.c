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

static void texts_and_empty_lists(void) {
    char text[8];
    size_t count;
    memset(text, 'x', sizeof text);
    EXPECT(silt_scene_names(text, 5, &count) && count > 50 && !strcmp(text, "aqua") && text[5] == 'x');
    EXPECT(silt_scene_names(text, 1, &count) && count > 50 && !text[0]);
    EXPECT(silt_scene_names(NULL, 0, &count) && count > 50);

    const char *scene = "size = [9, 9]\nlibrary = 'lib'", *library = "materials.salt.like = 'sand'";
    const SiltFile file = {"lib", (const uint8_t *)library, strlen(library)};
    SiltWorld *salted;
    EXPECT(silt_scene_files(scene, text, 5, &count) && !strcmp(text, "lib"));
    EXPECT(!silt_world_from_scene_with(scene, NULL, 0, &salted) && strstr(silt_error(), "not given"));
    EXPECT(silt_world_from_scene_with(scene, &file, 1, &salted));
    silt_world_free(salted);
    EXPECT(silt_edit(world, NULL, 0) && !silt_edit(world, NULL, 1));
    EXPECT(!silt_world_save(world, "caf\xE9") && strstr(silt_error(), "UTF-8"));
}

static void break_ground(void) {
    SiltWorld *quarry;
    SiltEvent events[4];
    SiltLooseMatter loose;
    uint8_t picture[4 * 20 * 2];
    uint32_t rock;
    size_t count;
    memset(picture, 200, sizeof picture);
    EXPECT(silt_world_new(40, 40, &quarry) && silt_use_preset(quarry, "game") && silt_material(quarry, "rock", &rock));
    EXPECT(!silt_paint_picture(quarry, rock, 1, 10, 20, 3, picture, sizeof picture) && strstr(silt_error(), "bytes"));
    EXPECT(silt_paint_picture(quarry, rock, 1, 10, 20, 2, picture, sizeof picture));
    EXPECT(!silt_dig(quarry, (SiltShape){4, 8, 2, 6, 0}, NAN) && silt_dig(quarry, (SiltShape){4, 8, 2, 6, 0}, 5));
    EXPECT(silt_step(quarry) && silt_events(quarry, events, 4, &count) && count == 2);
    EXPECT(events[0].kind == SILT_EVENT_BROKEN && events[0].material == rock && events[0].cells == 4);
    EXPECT(events[0].has_place && events[0].place[0] == 5 && events[0].place[1] == 11 && !events[0].has_contact);
    EXPECT(events[1].kind == SILT_EVENT_DETACHED && silt_loose_matter(quarry, &loose, 1, &count));
    EXPECT(count == 30 && loose.body == events[1].body && loose.material == rock);
    silt_world_free(quarry);
}

static void play(void) {
    SiltWorld *yard;
    SiltProperties properties;
    SiltJointState state;
    SiltCastResult result;
    SiltOverlap overlap;
    SiltEvent event;
    SiltBody body;
    SiltFilter filter = silt_default_filter();
    SiltJoint rope = {.kind = SILT_JOINT_ROPE, .at = {70, 2}, .to = {70, 10}, .length = 12};
    const uint8_t mask[4] = {1, 1, 1, 1};
    uint64_t hero, lamp, joint;
    size_t count;
    EXPECT(silt_world_new(80, 40, &yard) && silt_add_character(yard, 5, 10, 10, 34, 0.9f, silt_default_character(), &hero));
    EXPECT(silt_add_body(yard, mask, 2, 2, (SiltPose){.position = {70, 10}}, 1, SILT_CONTROL_DYNAMIC, SILT_BUOYANCY_WORLD, &lamp));
    EXPECT(!silt_add_joint(yard, 9, lamp, rope, &joint) && silt_add_joint(yard, SILT_NO_ID, lamp, rope, &joint));
    EXPECT(silt_properties(yard, lamp, &properties) && properties.friction == -1);
    properties.tag = 42;
    EXPECT(silt_set_properties(yard, lamp, properties) && silt_properties(yard, lamp, &properties) && properties.tag == 42);
    EXPECT(!silt_apply_force(yard, lamp, NAN, 0, 0, 0, 1) && !silt_steer(yard, lamp, 1, 0, false) && silt_steer(yard, hero, 1, 0, false));
    EXPECT(silt_step(yard) && silt_events(yard, &event, 1, &count) && event.has_contact && event.contact.normal[1] == 1);
    for (int step = 0; step < 200; step++) EXPECT(silt_step(yard));
    EXPECT(silt_joint(yard, joint, &state) && fabsf(state.position - 12) < 0.1f && !silt_set_motor(yard, joint, 1, 1));
    EXPECT(silt_body(yard, hero, &body) && body.is_character && body.stance == SILT_STANCE_STANDING && body.standing_on == SILT_NO_ID);
    EXPECT(silt_cast_line(yard, 2, 35, 90, 35, filter, &result) && result.body == hero && result.position[0] > 40);
    filter.except = hero;
    EXPECT(silt_overlaps(yard, (SiltShape){1, 1, 78, 38, 0}, filter, &overlap, 1, &count) && count == 1 && overlap.body == lamp);
    EXPECT(silt_remove_body(yard, lamp) && !silt_remove_joint(yard, joint));
    silt_world_free(yard);
}

int main(int count, char **arguments) {
    const SiltShape pool = {1, 20, 38, 19, 0};
    const float radii[] = {NAN, INFINITY, -1};
    SiltMeasure measure;
    path = arguments[count - 1];
    atexit(save_at_exit);
    break_ground();
    play();
    EXPECT(silt_world_new(40, 40, &world) && silt_set_threads(world, 2));
    texts_and_empty_lists();

    uint32_t school;
    EXPECT(silt_add_school(world, &school) && school == 0);
    EXPECT(!silt_scatter_fish(world, 0, 5, pool, 2, 1));
    EXPECT(!silt_scatter_fish(world, 1, 5, pool, 1, 2) && strstr(silt_error(), "no school number 1"));
    EXPECT(silt_scatter_fish(world, 0, 5, pool, 1, 2));

    for (int nth = 0; nth < 3; nth++) {
        EXPECT(!silt_measure(world, (SiltShape){9, 9, 0, 0, radii[nth]}, &measure) && strstr(silt_error(), "radius"));
    }
    EXPECT(silt_measure(world, (SiltShape){9, 9, 0, 0, 3e38f}, &measure));
    EXPECT(silt_step(world) && silt_world_save(world, path));
    return 0;
}

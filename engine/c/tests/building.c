/* A host builds under water, keeps an inventory, grows moss by a rule of its own, and follows the ground. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

static void spread(void *user, SiltNear *near) {
    uint32_t moss = *(uint32_t *)user;
    SiltNearCell cell;
    bool happens;
    if (silt_near_cell(near, 1, 0, &cell) && cell.material == 0 && silt_near_chance(near, 0.5f, &happens) && happens)
        silt_near_set_material(near, 1, 0, moss);
}

static void overreach(void *user, SiltNear *near) {
    (void)user;
    silt_near_set_value(near, SILT_RULE_REACH + 1, 0, 1);
}

int main(void) {
    SiltWorld *world;
    uint32_t rock, water, wood, wall, moss;
    EXPECT(silt_world_from_scene("size = [64, 64]\npreset = 'game'\nmaterials.moss.like = 'wall'", &world));
    EXPECT(silt_material(world, "rock", &rock) && silt_material(world, "water", &water) && silt_material(world, "wood", &wood));
    EXPECT(silt_material(world, "wall", &wall) && silt_material(world, "moss", &moss));
    EXPECT(silt_paint(world, water, (SiltShape){1, 40, 62, 23, 0}, 0, 0));

    SiltEdit build = {.kind = SILT_EDIT_BUILD, .material = rock, .amount = 1};
    float square[] = {10, 53, 20, 53, 20, 63, 10, 63};
    SiltReceiptLine line;
    size_t count;
    EXPECT(silt_edit_polygon(world, square, 4, &build, 1) && silt_receipt(world, &line, 1, &count));
    EXPECT(count == 1 && line.material == rock && line.added == 100 && line.removed == 0);
    EXPECT(!silt_edit_polygon(world, square, 2, &build, 1) && strstr(silt_error(), "corners"));
    EXPECT(silt_edit_line(world, 30.5f, 62.5f, 39.5f, 62.5f, 0.5f, &build, 1) && silt_receipt(world, &line, 1, &count) && line.added == 10);
    uint8_t cells[] = {1, 0, 1, 1};
    EXPECT(silt_edit_mask(world, (SiltRect){50, 61, 2, 2}, cells, 4, &build, 1) && silt_receipt(world, &line, 1, &count) && line.added == 3);

    uint64_t body;
    SiltContent made_of;
    EXPECT(silt_add_matter_body(world, cells, 2, 2, (SiltPose){{30, 20}, 0, {0, 0}, 0}, wood, &body));
    EXPECT(silt_body_materials(world, body, &made_of, 1, &count) && made_of.material == wood && made_of.fill == 3);

    uint8_t grid[] = {(uint8_t)moss, SILT_KEEP, (uint8_t)wall};
    SiltAccount account;
    EXPECT(silt_paint_grid(world, (SiltRect){1, 5, 1, 3}, grid, 3) && silt_set_rule(world, moss, overreach, NULL));
    EXPECT(!silt_step(world) && strstr(silt_error(), "`moss` in cell [1, 5] reaches [9, 0]"));
    EXPECT(silt_set_rule(world, moss, spread, &moss) && silt_set_event_kinds(world, 0));
    for (int step = 0; step < 1000; step++) EXPECT(silt_step(world) && silt_events(world, NULL, 0, &count) && count == 0);
    EXPECT(silt_account(world, moss, &account) && account.now == 62);

    SiltConditions conditions = {.direction = SILT_DIRECTION_ABOVE, .temperatures = {{true, 50, 90}}}, read;
    EXPECT(silt_clear_reactions(world) && silt_add_reaction_when(world, (SiltReaction){{rock, water}, {moss, water}, 1, 0}, &conditions));
    EXPECT(silt_reaction_conditions(world, 0, &read) && read.direction == SILT_DIRECTION_ABOVE && read.temperatures[0].most == 90);

    SiltOutliner *outliner;
    const SiltPolygon *polygons;
    EXPECT(silt_outliner_new(0.75f, &outliner) && silt_outliner_update(outliner, world, &polygons, &count));
    EXPECT(count == 4 && polygons[0].corners == 0 && polygons[1].corners == 4 && polygons[1].points[0] == 64);
    EXPECT(silt_outliner_update(outliner, world, &polygons, &count) && count == 0);
    silt_outliner_free(outliner);

    SiltSnapshot saved;
    SiltWorld *loaded;
    uint8_t inventory[4];
    EXPECT(silt_set_user_data(world, cells, 4) && silt_snapshot(world, &saved));
    EXPECT(silt_world_from_snapshot(saved.bytes, saved.length, 1 << 24, &loaded));
    EXPECT(silt_user_data(loaded, inventory, 4, &count) && count == 4 && !memcmp(inventory, cells, 4));
    silt_snapshot_free(saved);
    silt_world_free(loaded);
    silt_world_free(world);
    return 0;
}

/* A host defines a wax that melts, warms it, and lets the melt react. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "siltwater.h"

#define EXPECT(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, silt_error()), _Exit(1)))

int main(void) {
    SiltWorld *world;
    uint32_t rock, oil, acid, smoke, wax;
    EXPECT(silt_world_new(64, 64, &world) && silt_use_preset(world, "game"));
    EXPECT(silt_use_library(world, "[materials.slag]\nlike = 'rock'") && silt_material(world, "slag", &rock));
    EXPECT(!silt_use_library(world, "size = [9, 9]"));
    EXPECT(silt_material(world, "rock", &rock) && silt_material(world, "oil", &oil));
    EXPECT(silt_material(world, "acid", &acid) && silt_material(world, "smoke", &smoke));

    SiltMaterial properties;
    double density;
    EXPECT(silt_material_properties(world, rock, &properties) && properties.phase == SILT_PHASE_TERRAIN);
    properties.heated = (SiltChange){true, 60, oil, 5};
    EXPECT(silt_define_material(world, "wax", rock, &properties, &wax));
    EXPECT(silt_material_set(world, wax, "density", 0.5) && silt_material_get(world, wax, "density", &density) && density == 0.5);
    EXPECT(!silt_material_set(world, wax, "diffusivity", 9) && strstr(silt_error(), "diffusivity"));
    EXPECT(!silt_add_reaction(world, (SiltReaction){{acid, oil}, {smoke, 0}, 2, 0}) && strstr(silt_error(), "chance"));
    EXPECT(silt_add_reaction(world, (SiltReaction){{acid, oil}, {smoke, 0}, 0.1f, 0}));

    SiltShape block = {20, 55, 8, 8, 0};
    SiltEdit edits[] = {
        {.kind = SILT_EDIT_PAINT, .shape = block, .material = wax, .amount = 1, .charge = {true, 30, 7}},
        {.kind = SILT_EDIT_HEAT, .shape = block, .amount = 50},
    };
    SiltCell cell;
    EXPECT(silt_edit(world, edits, 1) && silt_cell(world, 22, 60, &cell) && cell.temperature == 30);
    EXPECT(silt_edit(world, edits + 1, 1) && silt_step(world));
    EXPECT(silt_cell(world, 22, 60, &cell) && cell.temperature == 75 && cell.value == 7);

    /* A header from before a struct has grown, and one from after. */
    struct { SiltCell known; float later; } grown = {.later = 1};
    EXPECT(silt_cell_sized(world, 22, 60, &grown.known, sizeof grown) && grown.known.value == 7 && grown.later == 0);
    cell.fill = -1;
    EXPECT(silt_cell_sized(world, 1, 1, &cell, sizeof cell.material) && cell.material == 0 && cell.fill == -1);

    SiltEvent event;
    size_t count;
    EXPECT(silt_events(world, &event, 1, &count) && event.kind == SILT_EVENT_CHANGED && event.cells == 64);
    EXPECT(event.material == wax && event.product == oil && event.body == SILT_NO_ID);

    uint64_t source;
    SiltEmitter drip = {.shape = {22, 40, 2, 2, 0}, .material = acid, .rate = 0.25f};
    EXPECT(silt_add_emitter(world, &drip, &source));
    for (int step = 0; step < 300; step++) {
        drip.rate = step < 100 ? 0.25f : 0.125f;
        EXPECT(silt_set_emitter(world, source, &drip) && silt_step(world));
    }
    SiltAccount account;
    SiltGas gas;
    EXPECT(silt_remove_emitter(world, source) && !silt_remove_emitter(world, source));
    EXPECT(silt_account(world, acid, &account) && account.added == 50 && account.removed > 1);
    EXPECT(silt_gases(world, &gas, 1, &count) && count > 10 && gas.material == smoke);
    silt_world_free(world);
    return 0;
}

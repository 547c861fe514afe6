// Where a world has come from. That is kept in its own bytes, so it goes with each undo, file and link.

/** @typedef {import("./siltwater.js").World} World */
/** @typedef {{text: string, isEdited: boolean}} Origin The scene that it began as, and whether the player has changed it. */

const MARK = "siltwater playground\n";

/**
 * @param {World} world
 * @returns {Origin}
 */
export function originOf(world) {
  const note = new TextDecoder().decode(world.userData());
  if (!note.startsWith(MARK)) return { text: "", isEdited: true };
  return { text: note.slice(MARK.length + 1), isEdited: note[MARK.length] === "+" };
}

/**
 * @param {World} world
 * @param {Origin} origin
 */
export function setOrigin(world, { text, isEdited }) {
  world.setUserData(new TextEncoder().encode(MARK + (isEdited ? "+" : "=") + text));
}

/**
 * The bytes of another program's world stay as they are, since that counts as edited already.
 * @param {World} world
 */
export function markEdited(world) {
  const origin = originOf(world);
  if (!origin.isEdited) setOrigin(world, { ...origin, isEdited: true });
}

// Opens worlds from scenes, files, links and the autosave, and keeps the menu, the editor and the autosave in step.

import { World, scenes } from "./siltwater.js";
import { originOf, setOrigin } from "./origin.js";
import { attempt, element, messageOf, notify } from "./page.js";
import { linkTo, readAutosave, snapshotIn, writeAutosave } from "./storage.js";

/** The most that a file takes, and that any snapshot unpacks to. */
const MOST_BYTES = 256 << 20;
const AUTOSAVE_MILLISECONDS = 15_000;

/**
 * It has every material, whatever its scene names.
 * @param {World} world
 * @returns {World}
 */
function stocked(world) {
  if (!["rock", "lava", "fire"].every((wanted) => world.materials().some(({ name }) => name === wanted))) {
    attempt(() => world.usePreset("game"), "Some materials are missing: ");
  }
  return world;
}

/**
 * @param {string} text
 * @returns {World}
 */
function fromScene(text) {
  const world = stocked(World.fromScene(text));
  setOrigin(world, { text, isEdited: false });
  return world;
}

/** @type {(bytes: Uint8Array) => World} */
const fromSnapshot = (bytes) => stocked(World.fromSnapshot(bytes, { limit: MOST_BYTES }));

/** @type {(name: string) => string} */
function sceneText(name) {
  const scene = scenes().find((each) => each.name === name);
  if (!scene) throw new Error(`There is no scene "${name}".`);
  return scene.text;
}

/** @returns {string} An empty world that suits the shape of the stage. */
function emptyScene() {
  const { clientWidth, clientHeight } = element("stage");
  const width = Math.min(Math.round(clientWidth / 2), 320);
  return `# An empty world.\npreset = "game"\nsize = [${width}, ${Math.round((width * clientHeight) / clientWidth)}]\n`;
}

/** @returns {Promise<World>} The one that the player has left, or else the volcano. */
export async function firstWorld() {
  /** @type {World | undefined} */
  let world;
  await attempt(async () => {
    const saved = await readAutosave();
    world = saved && fromSnapshot(saved);
  }, "Your last world cannot be opened: ");
  return world ?? fromScene(sceneText("volcano"));
}

export class Worlds {
  #session;
  #onChange;
  #catalogue = scenes();
  /** The last entry of the menu, for a world that is no scene as it comes. */
  #own = Object.assign(new Option("", ""), { disabled: true });
  /** @type {import("./editor.js").Editor | undefined} */
  #editor;
  /** The text of the present world, as the editor was given it. */
  #text = "";
  /** The autosaves that have been begun, and the last of them that is written. */
  #begun = 0;
  #written = 0;

  /**
   * @param {import("./session.js").Session} session
   * @param {() => void} onChange
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
    const options = this.#catalogue.map(({ name, about }) => Object.assign(new Option(name), { title: about }));
    element("scene").append(...options, this.#own);
    element("scene").addEventListener("change", () => attempt(() => this.#openScene(sceneText(element("scene").value))));
    element("file").addEventListener("change", () => attempt(() => this.#openFile(), "This file cannot be opened: "));
    element("editing").addEventListener("toggle", () => attempt(() => this.#startEditor(), "The editor cannot start: "));
    addEventListener("hashchange", () => this.openAddress());
    addEventListener("beforeunload", (event) => (this.#written < this.#begun || this.#hasTyped) && event.preventDefault());
    document.addEventListener("visibilitychange", () => document.hidden && this.autosave());
    setInterval(() => !document.hidden && !session.isPaused && originOf(session.world).isEdited && this.autosave(), AUTOSAVE_MILLISECONDS);
  }

  /** Shows which world is there. */
  show() {
    const { text, isEdited } = originOf(this.#session.world);
    const name = this.#catalogue.find((scene) => scene.text === text)?.name;
    const isScene = name !== undefined && !isEdited;
    Object.assign(this.#own, { text: name ? `your ${name}` : "your world", hidden: isScene });
    element("scene").value = isScene ? name : "";
    element("restart").disabled = !text;
    if (text === this.#text) return;
    this.#text = text;
    element("fault").textContent = "";
    if (this.#editor) this.#editor.text = text;
  }

  autosave() {
    if (this.#session.isActing) return;
    const nth = ++this.#begun;
    attempt(async () => {
      await writeAutosave(this.#session.world.snapshot());
      this.#written = Math.max(this.#written, nth);
    }, "The autosave has failed: ");
  }

  /** Opens the link or the scene that the address names. It is then taken out, so that a reload keeps what is built since. */
  async openAddress() {
    const { hash, search, pathname } = location;
    const name = new URLSearchParams(search).get("scene");
    history.replaceState(null, "", pathname);
    await attempt(async () => {
      const snapshot = await snapshotIn(hash);
      if (snapshot) this.#open(fromSnapshot(snapshot));
      else if (name) this.#openScene(sceneText(name));
    }, "This link cannot be opened: ");
  }

  openEmpty() {
    this.#openScene(emptyScene());
  }

  restart() {
    this.#openScene(this.#text);
  }

  runText() {
    if (!this.#editor) return;
    try {
      const world = fromScene(this.#editor.text);
      element("fault").textContent = "";
      this.#editor.clearFault();
      this.#open(world, true);
    } catch (error) {
      const message = messageOf(error);
      element("fault").textContent = message;
      element("fault").scrollIntoView({ block: "nearest" });
      this.#editor.showFault(Number(/^line (\d+)/.exec(message)?.[1] ?? 1), message);
    }
  }

  save() {
    const href = URL.createObjectURL(new Blob([this.#session.world.snapshot().slice()]));
    Object.assign(document.createElement("a"), { href, download: "siltwater.snapshot" }).click();
    URL.revokeObjectURL(href);
  }

  async share() {
    const link = await linkTo(this.#session.world.snapshot());
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    element("link").value = link;
    element("copied").textContent = `${isCopied ? "This link is copied" : "Copy this link"}. It holds the whole world as it is now.`;
    element("sharing").showModal();
    element("link").select();
  }

  get #hasTyped() {
    return this.#editor !== undefined && this.#editor.text !== this.#text.replaceAll("\r\n", "\n");
  }

  /** @param {string} text */
  #openScene(text) {
    this.#open(fromScene(text));
  }

  async #openFile() {
    /** @type {File | undefined} */
    const file = element("file").files[0];
    element("file").value = "";
    if (!file) return;
    if (file.size > MOST_BYTES) throw new Error(`it is larger than ${MOST_BYTES >> 20} MiB`);
    this.#open(fromSnapshot(new Uint8Array(await file.arrayBuffer())));
  }

  /**
   * Asks first if that would discard the player's work.
   * @param {World} world
   * @param {boolean} [isTyped] It comes from the editor's text.
   */
  #open(world, isTyped = false) {
    const losesText = !isTyped && this.#hasTyped && originOf(world).text !== this.#text;
    const question = losesText ? "Discard the text that you have typed?" : "Replace what you have built? Undo brings it back.";
    if ((losesText || originOf(this.#session.world).isEdited) && !confirm(question)) {
      world.free();
    } else {
      if (isTyped) this.#text = originOf(world).text;
      this.#session.replace(world);
      notify("");
    }
    this.#onChange();
  }

  async #startEditor() {
    const { Editor } = await import("./editor.js");
    if (this.#editor) return;
    this.#editor = new Editor(element("editor"));
    this.#editor.text = this.#text;
  }
}

// The choice of a tool and a material, with a line of help.

import { element, make } from "./page.js";
import { TOOLS } from "./tools.js";

/** @typedef {import("./siltwater.js").Material} Material */

/** @type {Record<string, Material["phase"][]>} */
const GROUPS = {
  Liquids: ["liquid", "particle_liquid"],
  Grains: ["grain"],
  Ground: ["terrain", "fixed"],
  Solids: ["rigid"],
  Gases: ["gas"],
};
const HELP = new Map(Object.entries({
  water: "levels, presses, boils and freezes.",
  oil: "floats on water, and burns.",
  lava: "sets things alight, and turns to rock in water.",
  acid: "eats through ground, but not through wall. Water thins it.",
  brine: "sinks in water, and slowly mixes with it.",
  salt: "dissolves in water.",
  dirt: "piles steeply, and slumps when it is soaked.",
  leaf: "flutters down, floats and burns.",
  root: "sticks together.",
  sand: "flows and piles. It stands when it is damp.",
  gravel: "is broken rock.",
  snow: "is light, and melts.",
  ash: "is what a fire leaves.",
  splinters: "float and burn.",
  gunpowder: "goes off when it is heated.",
  wall: "never moves and never breaks.",
  rock: "is hard. It falls unless it is joined to a wall, or pinned.",
  soil: "is soft. It falls unless it is joined to a wall, or pinned.",
  timber: "stands as rock does, and burns.",
  ice: "is slippery, floats and melts.",
  metal: "makes heavy bodies that conduct heat.",
  seed: "grows into a tree, if a few grains of it lie on damp ground.",
  trunk: "is the wood of a tree.",
  foliage: "is the crown of a tree.",
  bud: "is where a tree grows.",
  taproot: "holds a tree in loose ground.",
  rootlet: "is where a root grows.",
  wood: "makes light bodies that burn.",
  steam: "rises, and condenses on what is cool.",
  smoke: "rises and fades.",
  fire: "lights oil, wood, leaves and gunpowder.",
}));
const SVG = "http://www.w3.org/2000/svg";

export class Palette {
  #tool = "Brush";
  #name = "water";
  /** @type {Material[]} */
  #materials = [];

  constructor() {
    for (const [name, { icon, help }] of Object.entries(TOOLS)) {
      const picture = document.createElementNS(SVG, "svg");
      picture.setAttribute("viewBox", "0 0 20 20");
      picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", icon);
      const button = this.#button(name, help, () => (this.#tool = name));
      button.prepend(picture);
      element("tools").append(button);
    }
  }

  /** @returns {import("./tools.js").Choice & {tool: string}} */
  get choice() {
    const material = this.#materials.find(({ name }) => name === this.#name) ?? this.#materials[1];
    return { tool: this.#tool, material, radius: element("size").valueAsNumber, isPinned: element("pin").checked };
  }

  /** @param {Material[]} materials */
  offer(materials) {
    if (JSON.stringify(materials) === JSON.stringify(this.#materials)) return;
    this.#materials = materials;
    if (!materials.some(({ name }) => name === this.#name)) this.#name = "water";
    element("materials").replaceChildren(...Object.entries(GROUPS).flatMap(([title, phases]) => {
      const row = make("div", "");
      for (const { name, color } of materials.filter(({ phase }) => phases.includes(phase))) {
        const choose = () => {
          this.#name = name;
          if (!TOOLS[this.#tool].usesMaterial) this.#tool = "Brush";
        };
        row.append(this.#button(name, helpFor(name), choose, `rgb(${color})`));
      }
      return [make("h2", title), row];
    }));
    this.#show(`${helpFor(this.#name)} ${TOOLS[this.#tool].help}`);
  }

  /**
   * @param {string} name
   * @param {string} help
   * @param {() => void} choose
   * @param {string} [swatch]
   * @returns {HTMLElement}
   */
  #button(name, help, choose, swatch) {
    const button = Object.assign(make("button", name, swatch), { title: help });
    button.addEventListener("click", () => {
      choose();
      this.#show(help);
    });
    return button;
  }

  /** @param {string} help */
  #show(help) {
    for (const [id, chosen] of [["tools", this.#tool], ["materials", this.#name]]) {
      for (const button of element(id).querySelectorAll("button")) button.setAttribute("aria-pressed", button.textContent === chosen);
    }
    element("help").textContent = help;
    element("stage").style.cursor = ["Grab", "Pan"].includes(this.#tool) ? "grab" : "crosshair";
  }
}

/**
 * @param {string} name
 * @returns {string}
 */
function helpFor(name) {
  return `${name[0].toUpperCase()}${name.slice(1)} ${HELP.get(name) ?? "is this scene's own."}`;
}

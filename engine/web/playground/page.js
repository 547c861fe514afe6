// The elements of the page. Whatever comes from a scene, a file or a link is put into them as text, never as HTML.

/** @type {(id: string) => any} */
export const element = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [swatch] A colour for the style sheet.
 * @returns {HTMLElement}
 */
export function make(tag, text, swatch = "") {
  const made = Object.assign(document.createElement(tag), { textContent: text });
  made.style.setProperty("--swatch", swatch);
  return made;
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} message With none, the notice goes. */
export function notify(message) {
  element("message").textContent = message;
  element("notice").hidden = !message;
}

/**
 * Shows what goes wrong, at once or later. The world goes on either way.
 * @param {() => unknown} action
 * @param {string} [what] It goes before the cause.
 * @returns {Promise<void>}
 */
export async function attempt(action, what = "") {
  try {
    await action();
  } catch (error) {
    notify(what + messageOf(error));
  }
}

// Snapshots in the browser's own store, and in links.

const LINK = "#world=";
/** Browsers refuse a much longer address. */
const LONGEST_LINK = 1_000_000;
/** The most that a link's snapshot takes. */
const MOST_BYTES = 32 << 20;

/**
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} ask
 * @returns {Promise<any>} The answer, once all is written.
 */
function inStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("siltwater");
    opening.onupgradeneeded = () => opening.result.createObjectStore("worlds");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("worlds", mode);
      const request = ask(transaction.objectStore("worlds"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @type {(snapshot: Uint8Array) => Promise<void>} */
export const writeAutosave = (snapshot) => inStore("readwrite", (store) => store.put(snapshot, "last"));

/** @type {() => Promise<Uint8Array | undefined>} */
export const readAutosave = () => inStore("readonly", (store) => store.get("last"));

/**
 * The world is all in the part after the `#`, which no server sees.
 * @param {Uint8Array} snapshot
 * @returns {Promise<string>}
 */
export async function linkTo(snapshot) {
  const packed = await new Response(new Blob([snapshot.slice()]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (letters.length > LONGEST_LINK || snapshot.length > MOST_BYTES) throw new Error("This world is too large for a link. Save it as a file.");
  // Mail and chat programs end a link at some of the usual letters.
  return location.origin + location.pathname + LINK + letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} fragment
 * @returns {Promise<Uint8Array | undefined>} Nothing, if it is no link to a world.
 */
export async function snapshotIn(fragment) {
  if (!fragment.startsWith(LINK)) return undefined;
  const tooLarge = new RangeError("it is too large");
  if (fragment.length > LINK.length + LONGEST_LINK) throw tooLarge;
  try {
    const letters = atob(fragment.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    const pieces = [];
    let length = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      length += next.value.length;
      if (length > MOST_BYTES) throw tooLarge;
      pieces.push(next.value);
    }
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  } catch (error) {
    throw error === tooLarge ? error : new Error("it is damaged, or has been cut short");
  }
}

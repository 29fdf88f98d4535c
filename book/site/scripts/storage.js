// The browser's storage, for readers who may have blocked or filled it.
const PREFIX = "linmod:";
// What the browser refused to store lasts as long as the page.
const unsaved = new Map();

export const isUnsaved = (key) => unsaved.has(key);

export function recall(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function knownKeys() {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return [...unsaved.keys(), ...ours.map((key) => key.slice(PREFIX.length))];
  } catch {
    return [...unsaved.keys()];
  }
}

// Stores all of the [key, value] pairs or none, and says which.
export function store(entries) {
  const undo = [];
  try {
    for (const [key, value] of new Map([...unsaved, ...entries])) {
      const old = localStorage.getItem(PREFIX + key);
      localStorage.setItem(PREFIX + key, value);
      undo.unshift([PREFIX + key, old]);
    }
  } catch {
    for (const [key, old] of undo) {
      if (old === null) localStorage.removeItem(key);
      else localStorage.setItem(key, old);
    }
    return false;
  }
  unsaved.clear();
  return true;
}

export function rememberAll(entries) {
  if (!store(entries)) entries.forEach(([key, value]) => unsaved.set(key, value));
}

export const remember = (key, value) => rememberAll([[key, value]]);

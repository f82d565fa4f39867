// What a page keeps in the browser. Each shelf has a key of its own, and a write changes only the fields that it
// names, so one tab cannot undo what another has stored.

/** @typedef {{at?: number} & Record<string, unknown>} Stored at is when it was last written */

const VERSION = 2;

/** The shelves as this tab last knew them, which is all there is if storage is off. @type {Record<string, Stored>} */
const held = {};

/** What is damaged or out of reach reads as empty. @param {() => string | null} text @returns {Stored} */
function parse(text) {
  try {
    return Object(JSON.parse(text() ?? ""));
  } catch {
    return {};
  }
}

/** Version 1 had the fields of every shelf under one key. @param {string} name @returns {Stored} */
function load(name) {
  const stored = parse(() => localStorage.getItem(`lanset.${name}`) ?? localStorage.getItem("lanset"));
  return held[name] = (held[name]?.at ?? 0) > (stored.at ?? 0) ? held[name] : stored;
}

/** @param {string} name @param {Stored} fields */
function store(name, fields) {
  held[name] = fields;
  try {
    localStorage.setItem(`lanset.${name}`, JSON.stringify(fields));
  } catch {
    // It then lasts until the page is closed.
  }
}

/**
 * A stored field of the wrong type reads as its default.
 * @template {object} T @param {string} name @param {T} defaults
 */
export function shelf(name, defaults) {
  function read() {
    const stored = load(name), fields = { ...defaults };
    for (const [key, value] of Object.entries(defaults)) {
      if (stored[key]?.constructor === value.constructor) Object.assign(fields, { [key]: stored[key] });
    }
    return fields;
  }
  /** @param {Partial<T>} changes */
  function write(changes) {
    const fields = { ...read(), ...changes };
    store(name, { ...fields, version: VERSION, at: Math.max(Date.now(), (held[name].at ?? 0) + 1) });
  }
  return { read, write };
}

/**
 * Goes to the same page on another laptop. That is another origin, with its own storage, so the shelves go along in
 * the fragment, which a browser never sends. There, the newer copy of each one counts.
 * @param {string} host
 */
export function moveTo(host) {
  Object.keys(held).forEach(load);
  location.replace(`http://${host}${location.pathname}${location.search}#${encodeURIComponent(JSON.stringify(held))}`);
}

for (const [name, fields] of Object.entries(parse(() => decodeURIComponent(location.hash.slice(1))))) {
  if ((Object(fields).at ?? Object(fields).version) > (load(name).at ?? 0)) store(name, Object(fields));
}
history.replaceState(null, "", location.pathname + location.search);

// Builds elements. Text enters the document only as text nodes, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} form @param {string} name */
export const field = (form, name) => /** @type {HTMLInputElement} */ (byId(form).querySelector(`[name=${name}]`));

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...Child} children
 */
export function h(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...present(children));
  return node;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...present(children));
  return node;
}

/** @param {string} className @param {() => void} run @param {...Child} children */
export function button(className, run, ...children) {
  const node = h("button", className, ...children);
  node.addEventListener("click", run);
  return node;
}

/** Whether a touch has acted already. Its click may land on a node that has been drawn since. */
let pressing = false;
addEventListener("click", () => { pressing = false; });

/**
 * Acts as the finger lands. A keyboard or a screen reader clicks with no touch before it.
 * @param {HTMLElement} node @param {(at: number) => void} run is given the time of the touch
 */
export function onPress(node, run) {
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressing = true;
    run(event.timeStamp);
  });
  node.addEventListener("click", (event) => {
    if (event.detail === 0 || !pressing) run(event.timeStamp);
  });
  node.addEventListener("contextmenu", (event) => event.preventDefault());
}

const FOCUSABLE = "button, select, summary, a";
/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/**
 * Fills a node again only if its data has changed, and keeps the keyboard's place in it.
 * @param {HTMLElement} node @param {unknown} data @param {() => Child[]} draw
 */
export function fill(node, data, draw) {
  const key = JSON.stringify(data ?? null);
  if (drawn.get(node) === key) return;
  drawn.set(node, key);
  const focused = [...node.querySelectorAll(FOCUSABLE)].findIndex((child) => child === document.activeElement);
  node.replaceChildren(...present(draw()));
  /** @type {HTMLElement | undefined} */ (node.querySelectorAll(FOCUSABLE)[focused])?.focus({ preventScroll: true });
}

const ICONS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  chat: "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  close: "M6 6l12 12M18 6L6 18",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) => svg("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** Has a screen reader say something. @param {string} text */
export function speak(text) {
  const region = byId("spoken");
  region.append(h("p", "", text));
  while (region.children.length > 8) region.firstChild?.remove();
}

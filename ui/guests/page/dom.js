// Describes elements, and brings the document into line with such a description. An element that is
// described again stays, with its focus and its scrolling. Text enters only as text nodes, never as markup.

/** @typedef {(at: number, hasty: boolean) => void} Act is given the time of a press, and whether its control was new */
/**
 * Attributes, and two more. An element is kept only for a description with the same key, so a control's
 * key must hold its meaning.
 * @typedef {{key?: string | number, act?: Act} & Record<string, string | number | boolean | Act | undefined>} Props
 */
/** @typedef {Tag | string | false | 0 | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

class Tag {
  /** @param {string} selector @param {Props} props @param {Children} children */
  constructor(selector, { key, act, ...attributes }, children) {
    const [name, ...classes] = selector.split(".");
    this.name = name;
    this.key = `${name} ${classes[0]} ${key}`;
    this.act = act;
    /** @type {Props} */
    this.attributes = { class: classes.join(" "), ...attributes };
    this.children = children;
  }
}

/**
 * Describes an element, as in h("p.quiet", {id: "a"}, "text").
 * @param {string} selector @param {...(Props | Child)} rest
 */
export function h(selector, ...rest) {
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  return new Tag(selector, /** @type {Props} */ (props), /** @type {Children} */ (rest));
}

/** @param {string} label @param {Act} act @param {string} [classes] @param {Props} [props] */
export const button = (label, act, classes = "", props = {}) =>
  h(`button.${classes}`, { key: label, act, ...props }, label);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name */
export const field = (name) => /** @type {HTMLInputElement} */ (document.querySelector(`input[name=${name}]`));

/** What each control does when it is pressed. @type {WeakMap<Element, Act | undefined>} */
export const acts = new WeakMap();
/** @type {WeakMap<Node, Tag | string>} */
const drawn = new WeakMap();

/** @param {Tag | string | undefined} child */
const keyOf = (child) => child instanceof Tag ? child.key : `"${child}`;

/** @param {Child} child @returns {(Tag | string)[]} */
const flatten = (child) => Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : [];

/** @param {Tag | string} child @param {Element} parent */
function create(child, parent) {
  if (typeof child === "string") return new Text(child);
  const namespace = child.name === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  return document.createElementNS(namespace, child.name);
}

/** @param {HTMLElement} node @param {Tag} tag */
function update(node, { attributes, act, children }) {
  const old = /** @type {Tag | undefined} */ (drawn.get(node))?.attributes ?? {};
  for (const name in { ...old, ...attributes }) {
    const value = attributes[name];
    if (value === old[name]) continue;
    if (value === undefined) node.removeAttribute(name);
    else if (name === "style") node.style.cssText = `${value}`; // the page's policy forbids the attribute
    else node.setAttribute(name, `${value}`);
  }
  acts.set(node, act);
  patch(node, children);
}

/** Makes an element hold these children. @param {Element} parent @param {...Child} children */
export function patch(parent, ...children) {
  const wanted = flatten(children), spare = [...parent.childNodes];
  const nodes = wanted.map((child) => {
    const i = spare.findIndex((node) => keyOf(drawn.get(node)) === keyOf(child));
    return i < 0 ? create(child, parent) : spare.splice(i, 1)[0];
  });
  for (const node of spare) node.remove();
  wanted.forEach((child, i) => {
    const node = nodes[i], there = parent.childNodes[i];
    if (child instanceof Tag) update(/** @type {HTMLElement} */ (node), child);
    drawn.set(node, child);
    if (there !== node) parent.insertBefore(node, there ?? null);
  });
}

/** Makes the element with an ID hold these children. @param {string} id @param {...Child} children */
export const fill = (id, ...children) => patch(byId(id), children);

/** Has a screen reader say something. @param {string} text */
export function speak(text) {
  const region = byId("spoken");
  region.appendChild(document.createElement("p")).append(text);
  if (region.children.length > 8) region.firstChild?.remove();
}

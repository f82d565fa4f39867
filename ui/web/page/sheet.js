// The one dialog, which slides over the table: the menu, the chat, the rules or a lesson.

import { byId, field, fill, icon } from "./dom.js";

/**
 * @typedef {object} Sheet
 * @property {string} title
 * @property {(view: View) => unknown} data all that draw depends on
 * @property {(view: View) => import("./dom.js").Child[]} draw
 * @property {{label: string, action: string, value?: string, send: (text: string) => void}} [input] a field under it
 * @property {() => void} [closed]
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("sheet")), input = field("sheet-form", "text");
/** @type {Sheet | null} */
let sheet = null;
/** @type {View} */
let view;

export const sheetIsOpen = () => dialog.open;
export const closeSheet = () => dialog.close();

/** @param {Sheet} next */
export function openSheet(next) {
  sheet = next;
  byId("sheet-title").textContent = next.title;
  byId("sheet-note").textContent = "";
  byId("sheet-form").hidden = !next.input;
  if (!dialog.open) dialog.showModal();
  drawSheet();
  byId("sheet-body").scrollTop = 0;
  if (!next.input) return;
  Object.assign(input, { value: next.input.value ?? "", placeholder: next.input.label, ariaLabel: next.input.label });
  /** @type {HTMLElement} */ (input.nextElementSibling).textContent = next.input.action;
  input.focus();
}

/** @param {View} [next] */
export function drawSheet(next) {
  view = next ?? view;
  const open = dialog.open && sheet;
  if (open) fill(byId("sheet-body"), [open.title, open.data(view)], () => open.draw(view));
}

byId("sheet-close").append(icon("close"));
byId("sheet-close").addEventListener("click", closeSheet);
dialog.addEventListener("pointerdown", (event) => event.target === dialog && closeSheet());
dialog.addEventListener("close", () => sheet?.closed?.());
byId("sheet-form").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("sheet-note").textContent = "";
  if (input.value.trim()) sheet?.input?.send(input.value);
  input.value = "";
});

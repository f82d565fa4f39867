// The one dialog, which slides over the table: the menu, the chat, the rules or a lesson.

import { acts, byId, fill } from "./dom.js";
import { redraw } from "./frame.js";
import { send } from "./link.js";
import { look } from "./seat.js";
import { forgetOwn, latest } from "./status.js";

/**
 * @typedef {object} Sheet
 * @property {string} title
 * @property {() => import("./dom.js").Child} draw
 * @property {string} [at] what the peer is to add to its views, as View.sheet
 * @property {boolean} [busy] whether the next game should wait for it
 * @property {"chat" | "rename"} [form] the field under it
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));

/** @type {Sheet | undefined} */
export let sheet;
/** What the table was last told of Sheet.busy. */
let busy = false;

/** Opens a sheet, or with none closes the dialog. @param {Sheet} [next] */
export function openSheet(next) {
  if (next?.at !== sheet?.at) look(next?.at ?? "");
  sheet = next;
  forgetOwn();
  byId("sheet-body").scrollTop = 0;
}

export const closeSheet = () => openSheet();

/** Has the table wait for a guest who reads. @param {boolean} matters @param {boolean} afresh it has not been told */
export function tellBusy(matters, afresh) {
  const on = matters && Boolean(sheet?.busy);
  if (matters && (on !== busy || afresh)) send({ do: "busy", on });
  busy = on;
}

export function drawSheet() {
  fill("sheet-title", sheet?.title);
  fill("sheet-body", sheet?.draw());
  fill("sheet-note", sheet && latest("own")?.text);
  const changed = !dialog.open || dialog.className !== (sheet?.form ?? "");
  dialog.className = sheet?.form ?? "";
  if (!sheet) return dialog.close();
  if (!dialog.open) dialog.showModal();
  if (changed) byId(sheet.form ?? "sheet-body").focus();
}

acts.set(byId("sheet-close"), closeSheet).set(byId("backdrop"), closeSheet);
dialog.onclose = () => {
  if (dialog.open || !sheet) return;
  closeSheet(); // by a phone's Back
  redraw();
};

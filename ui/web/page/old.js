// Tells a browser that is too old. This file alone must parse in any of them.
if (!window.HTMLDialogElement || !HTMLDialogElement.prototype.showModal || ![].at) {
  document.documentElement.className = "old";
}

// Loads the page again if one of its scripts or stylesheets did not arrive.
// server.go writes this into the page itself, since a file of its own could fail too.
{
  const RETRY = 1000, PATIENCE = 5000;
  const note = document.createElement("p");
  note.id = "unloaded";
  note.setAttribute("role", "alert");
  note.textContent = "Part of this page did not load. Trying again…";

  /** Waits for an answer first: a reload with no network ends on the browser's own error page. @param {string} url */
  const reloadOnceReached = (url) => {
    setTimeout(() => fetch(url, { method: "HEAD", signal: AbortSignal.timeout?.(PATIENCE) })
      .then(() => location.reload(), () => reloadOnceReached(url)), RETRY);
  };

  // A module that fails is reported on the script that imports it. These events do not bubble.
  addEventListener("error", ({ target }) => {
    const url = target instanceof HTMLScriptElement ? target.src : target instanceof HTMLLinkElement ? target.href : "";
    if (!url || note.isConnected) return;
    (document.body ?? document.documentElement).prepend(note);
    reloadOnceReached(url);
  }, true);
}

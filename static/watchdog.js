// Reports why the page failed to start or has stopped, and how to recover. The build inlines this file, so it needs no
// download. It is ES5, so that it runs in browsers that are too old for the rest.
(function () {
  var BROWSERS = "Chrome or Edge 112, Firefox 121 or Safari 16.4";
  var failure;

  function getElement(id) {
    return document.getElementById(id);
  }

  function describeMissingFeature() {
    if (!window.WebAssembly) return "WebAssembly is switched off in this browser, as in Lockdown Mode. Allow it for this site, or use another browser.";
    if (!window.DecompressionStream || /CompileError/.test(failure)) return "This browser is too old for Leastline. It needs " + BROWSERS + ", or later.";
  }

  function describeBlockedContext() {
    if (location.protocol === "file:") return "Leastline cannot run from a file. Put its folder on a web server, or run “python3 -m http.server” in it and open the address that this prints.";
    if (window.origin === "null") return "This frame’s sandbox stops Leastline. Open it in a tab of its own, or ask the page’s author to add allow-same-origin.";
  }

  function describeFailure() {
    if (/Stalled/.test(failure)) return "The download has stalled. Check your connection.";
    if (/Download|SyntaxError|import/i.test(failure)) return "Leastline could not be downloaded whole. Check your connection.";
    return "Leastline could not start (" + failure.slice(0, 140) + "). It needs " + BROWSERS + ", or later.";
  }

  function showMessage(text, onRetry) {
    document.documentElement.setAttribute("data-failed", "");
    getElement("loading-text").textContent = getElement("announcement").textContent = text;
    getElement("retry").hidden = !onRetry;
    getElement("retry").onclick = onRetry;
  }

  function showFailure() {
    if (failure === undefined || !getElement("retry") || document.documentElement.hasAttribute("data-ready")) return;
    var permanentCause = describeBlockedContext() || describeMissingFeature();
    showMessage(permanentCause || describeFailure(), permanentCause ? null : retryDownload);
  }

  function recordFailure(reason) {
    if (failure === undefined) failure = String(reason);
    showFailure();
  }

  // The browser may have cached a file that was missing or truncated.
  function retryDownload() {
    var requests = performance.getEntriesByType("resource").map(function (entry) {
      return fetch(entry.name, { cache: "reload" }).catch(function () {});
    });
    Promise.race([Promise.all(requests), new Promise(function (resolve) { setTimeout(resolve, 3000); })]).then(function () {
      location.reload();
    });
  }

  addEventListener("error", function (event) {
    if (event.target === window) recordFailure(event.error || event.message);
    else if (event.target.tagName === "SCRIPT") recordFailure("Download");
  }, true);
  addEventListener("unhandledrejection", function (event) {
    recordFailure(event.reason);
  });
  addEventListener("pythonstopped", function () {
    document.documentElement.setAttribute("data-outdated", "");
    getElement("retry").textContent = "Reload";
    showMessage("Python has stopped: the last input or step was too much for it. Reload to go on from your stored work.", function () {
      location.reload();
    });
  });
  // Module scripts have run by now. A script truncated between two statements raises no error.
  addEventListener("DOMContentLoaded", function () {
    if (!window.leastline || describeMissingFeature()) recordFailure("Download");
  });
})();

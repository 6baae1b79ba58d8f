// Shows the preview, starts Python, and queues the user's input until Python is ready.
// Errors are left uncaught, and watchdog.js reports them.
import { startDownload } from "./download.js";
import { erasePreview, markTap, resetCanvas, showPreview, traceCircle } from "./preview.js";

const DRAG_THRESHOLD = 4; // pixels
const root = document.documentElement;
const getElement = (id) => document.getElementById(id);
const getAssetUrl = (directory, file) => new URL(`${root.dataset[directory]}/${file}`, document.baseURI).href;
const isEmbedded = new URLSearchParams(location.search).has("embed");
root.toggleAttribute("data-embed", isEmbedded);

// PyScript requires IndexedDB for a package cache that this site does not use. An empty stub lets the page
// start where storage is blocked. Returns a function that restores the real IndexedDB.
function stubIndexedDB() {
  const descriptor = Object.getOwnPropertyDescriptor(window, "indexedDB");
  const createRequest = (result) => {
    const request = {};
    queueMicrotask(() => request.onsuccess({ target: { result } }));
    return request;
  };
  const database = { close() {}, transaction: () => ({ objectStore: () => ({ getAllKeys: () => createRequest([]) }) }) };
  Object.defineProperty(window, "indexedDB", { configurable: true, value: { open: () => createRequest(database) } });
  return () => (descriptor ? Object.defineProperty(window, "indexedDB", descriptor) : delete window.indexedDB);
}

async function startInterpreter() {
  // Pyodide uses stack switching for every task if it is available, which crashes about 1% of Chromium tabs.
  delete WebAssembly.Suspending;
  const [stdLibURL, lockFileContents] = [getAssetUrl("app", "python.zip"), root.dataset.lock];
  const showProgress = (fraction) => (getElement("download").value = 0.95 * fraction);
  const finishDownload = startDownload(getAssetUrl("runtime", "pyodide.asm.wasm"), stdLibURL, getAssetUrl("app", "page"), root.dataset.download, showProgress);
  const [{ loadPyodide }, core] = await Promise.all(["pyodide.js", "pyodide.asm.js"].map((file) => import(getAssetUrl("runtime", file))));
  const pyodide = await loadPyodide({ indexURL: getAssetUrl("runtime", ""), stdLibURL, lockFileContents, createPyodideModule: core.default });
  pyodide._api.on_fatal = () => dispatchEvent(new Event("pythonstopped"));
  pyodide.pyimport("sitecustomize").add_bundle(pyodide.toPy(await finishDownload()));
  return pyodide;
}

// PyScript's `prelude` writes out its Python package, which python.zip already holds as bytecode.
function skipPrelude(pyodide, prelude) {
  const runPythonAsync = pyodide.runPythonAsync;
  pyodide.runPythonAsync = (code, ...rest) => runPythonAsync(code.replace(prelude.trim(), ""), ...rest);
  return pyodide;
}

async function startPyScript(interpreter) {
  const restoreIndexedDB = stubIndexedDB();
  const interpreterModule = await import("./interpreter.js");
  const core = import(getAssetUrl("runtime", "core.js"));
  interpreterModule.setInterpreterLoader(async () => (restoreIndexedDB(), skipPrelude(await interpreter, (await core).stdlib)));
  const { hooks } = await core;
  // Preparing these hooks would need 'unsafe-eval'.
  hooks.worker.onBeforeRun.clear();
  hooks.worker.onBeforeRunAsync.clear();
}

const replacesFit = ([kind, id]) => kind === "paste" || kind === "file" || /^(model|file|paste-box|example-.*)$/.test(id);

// The preview is stale once queued input replaces its data or model.
function fadeReplacedPreview() {
  root.toggleAttribute("data-outdated", "preview" in root.dataset && earlyInput.some(replacesFit));
}

// Each entry is [kind, ...details]; page/early_input.py replays them in order.
function recordEarlyInput(signal) {
  const earlyInput = JSON.parse(window.name.startsWith("leastline:") ? window.name.slice(10) : "[]");
  if (earlyInput.length) window.name = "";
  const plot = getElement("plot");
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal });
  function drawDots() {
    const context = resetCanvas(plot);
    context.fillStyle = getComputedStyle(root).getPropertyValue("--accent");
    for (const [kind, x, y] of earlyInput) {
      if (kind !== "click") continue;
      getElement("empty-hint").hidden = true;
      context.fill(traceCircle(x, y, 5.5));
    }
  }
  function queueInput(...entry) {
    earlyInput.push(entry);
    if (!previewController.signal.aborted) {
      if (entry[0] === "tap") markTap(entry[1], entry[2], previewController.signal);
      fadeReplacedPreview();
    }
    if (entry[0] === "click") drawDots();
    else if (!("failed" in root.dataset)) getElement("loading-text").textContent = "Got it. Starting Python on your device…";
  }
  let pointerDown;
  listen(plot, "pointerdown", (event) => (pointerDown = event));
  listen(plot, "click", ({ offsetX, offsetY, clientX, clientY }) => {
    if (!pointerDown) return;
    const distance = Math.hypot(clientX - pointerDown.clientX, clientY - pointerDown.clientY);
    // A mouse drag also fires a click event.
    if (pointerDown.pointerType === "mouse" && distance >= DRAG_THRESHOLD) return;
    if ("preview" in root.dataset) queueInput("tap", offsetX, offsetY, pointerDown.pointerType);
    // While a link is loading, a click on the empty plot must not add to or replace its points.
    else if (!location.hash) queueInput("click", offsetX, offsetY);
  });
  listen(document, "click", ({ target }) => {
    const button = target.closest("button[data-action][id]");
    if (button) queueInput("button", button.id);
  });
  listen(document, "paste", (event) => {
    if (!event.target.closest?.("input, textarea")) queueInput("paste", event.clipboardData.getData("text/plain"));
  });
  listen(document, "change", ({ target }) => target.id && queueInput("change", target.id, target.value, target.checked));
  listen(document, "dragover", (event) => event.preventDefault());
  listen(document, "drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) queueInput("file", event.dataTransfer.files[0]);
  });
  listen(getElement("retry"), "click", () => {
    // window.name survives the reload, even where storage is blocked.
    window.name = `leastline:${JSON.stringify(earlyInput.filter(([kind]) => kind === "click" || kind === "paste"))}`;
  });
  if (earlyInput.length) drawDots();
  return earlyInput;
}

function registerServiceWorker(onUpdate) {
  if (isEmbedded || !navigator.serviceWorker) return;
  // The service worker keeps a deployment's files for as long as a page holds its lock.
  navigator.locks?.request(`leastline build ${root.dataset.build}`, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  navigator.serviceWorker.onmessage = ({ data }) => data.build !== root.dataset.build && onUpdate();
  setTimeout(() => navigator.serviceWorker.register("sw.js").catch(() => {}), 1000);
}

async function startPython(interpreter) {
  for (const href of root.dataset.preloads.split(" ")) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
  }
  leastline.cloudModule = import("./cloud.js");
  await Promise.all([interpreter, leastline.cloudModule, startPyScript(interpreter)]);
}

// The fragment now names another document, so input that was aimed at the preview is dropped.
function cancelPreview() {
  previewController.abort();
  erasePreview();
  root.removeAttribute("data-preview");
  fadeReplacedPreview();
  getElement("data-sources").open = true;
  earlyInput.splice(0, earlyInput.length, ...earlyInput.filter(([kind]) => kind === "paste" || kind === "file"));
}

function stopRecording() {
  recordingController.abort();
  root.removeAttribute("data-outdated");
}

if (location.hash) getElement("empty-hint").hidden = true;
const [recordingController, previewController] = [new AbortController(), new AbortController()];
const earlyInput = recordEarlyInput(recordingController.signal);
// A long string crosses into Python much faster as bytes.
const getTextAsBytes = (transfer) => new TextEncoder().encode(transfer.getData("text/plain"));
// Not preloaded in index.html: on a slow network, the large files would delay the preview's small ones.
const interpreter = startInterpreter();
showPreview(previewController.signal, !isEmbedded && !earlyInput.length).then((isShown) => {
  root.toggleAttribute("data-preview", isShown);
  fadeReplacedPreview();
  if (isShown) {
    getElement("empty-hint").hidden = true;
    // Collapse the paste box, as Python does when the document has data.
    getElement("data-sources").open = getElement("data-sources").contains(document.activeElement);
    addEventListener("hashchange", cancelPreview, { signal: previewController.signal });
  }
  return startPython(interpreter);
});
// Assigned last: watchdog.js treats its absence as a truncated download of this file.
window.leastline = {
  getTextAsBytes,
  earlyInput,
  isEmbedded,
  getAssetUrl,
  registerServiceWorker,
  stopRecording,
  endPreview: () => previewController.abort(),
};

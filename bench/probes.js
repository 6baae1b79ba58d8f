// Timing helpers, injected into Leastline and its peers alike.
(() => {
  const waitForAttribute = (name, isPresent) =>
    new Promise((resolve) => {
      const check = () => document.documentElement?.hasAttribute(name) === isPresent && (observer.disconnect(), resolve());
      const observer = new MutationObserver(check);
      observer.observe(document, { attributes: true, subtree: true, attributeFilter: [name] });
      check();
    });
  // A message posted during a frame arrives once that frame has been painted.
  const waitForPaint = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = resolve;
        channel.port2.postMessage(0);
      }),
    );
  // Reading a pixel makes a canvas finish drawing that it has only queued.
  const scratchContext = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const flushCanvas = () => {
    const canvas = document.querySelector("canvas");
    if (canvas) scratchContext.drawImage(canvas, 0, 0, 1, 1, 0, 0, 1, 1);
  };
  let longestTask = 0;
  new PerformanceObserver((list) => list.getEntries().forEach((task) => (longestTask = Math.max(longestTask, task.duration)))).observe({ type: "longtask" });

  // Returns [seconds to the painted result, seconds of the longest task]. The random delay decouples the start from the frame clock.
  async function timeAction(action, delay = 40 + 17 * Math.random()) {
    await new Promise((resolve) => setTimeout(resolve, delay));
    longestTask = 0;
    const start = performance.now();
    await action();
    await waitForAttribute("data-busy", false);
    await waitForPaint();
    await waitForAttribute("data-busy", false);
    flushCanvas();
    const seconds = (performance.now() - start) / 1000;
    await waitForPaint();
    return [seconds, longestTask / 1000];
  }

  function sendPointerEvent(type, x, y, modifiers = {}) {
    const plot = document.getElementById("plot"), box = plot.getBoundingClientRect();
    const position = { clientX: box.left + x, clientY: box.top + y, pointerId: 1, pointerType: "mouse", isPrimary: true };
    plot.dispatchEvent(new PointerEvent(type, { ...position, ...modifiers, bubbles: true }));
  }

  // Returns the seconds of each frame, from the input event at its start to the end of painting.
  async function timeFrames(count, action) {
    const frameTimes = [];
    for (let i = 0; i < count; i++) {
      const [requestFrame, callbacks] = [window.requestAnimationFrame, []];
      await new Promise((resolve) => requestFrame(resolve));
      const start = performance.now();
      window.requestAnimationFrame = (callback) => callbacks.push(callback);
      action(i);
      window.requestAnimationFrame = requestFrame;
      callbacks.forEach((callback) => callback(start));
      await new Promise((resolve) => {
        const channel = new MessageChannel();
        channel.port1.onmessage = resolve;
        channel.port2.postMessage(0);
      });
      flushCanvas();
      frameTimes.push((performance.now() - start) / 1000);
    }
    return frameTimes;
  }

  window.probes = {
    timeAction,
    sendPointerEvent,
    timeFrames,
    previewTime: waitForAttribute("data-preview", true).then(waitForPaint).then(() => performance.now() / 1000),
    readyTime: waitForAttribute("data-ready", true).then(waitForPaint).then(() => performance.now() / 1000),
    timePaste(text) {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
      return timeAction(() => document.body.dispatchEvent(event));
    },
    async getHeapMegabytes() {
      const { loadPyodide } = await import(leastline.getAssetUrl("app", "interpreter.js"));
      return (await loadPyodide())._module.HEAP8.length / 1e6;
    },
  };
})();

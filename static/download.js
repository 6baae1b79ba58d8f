// Downloads the three large files. They are gzipped, since many hosts would not compress them, and decompressed as they arrive.
const PROGRESS_INTERVAL_MS = 250;
const STALL_TIMEOUT_MS = 30_000;

// Pyodide requests its large files late, and reports neither progress nor failure. So they are fetched and
// compiled here, and `fetch` and `WebAssembly.instantiateStreaming` are patched to return them.
// Returns a function that removes the patches and resolves to the bytes of the page's modules.
export function startDownload(wasmUrl, stdlibUrl, modulesUrl, totalBytes, showProgress) {
  const [originalFetch, originalInstantiate] = [window.fetch, WebAssembly.instantiateStreaming];
  let [receivedBytes, idleTicks, pendingCount] = [0, 0, 3];
  async function fetchDecompressed(url, type, onEnd) {
    const response = await originalFetch(`${url}.bin`);
    if (!response.ok) throw new Error(response.status);
    const byteCounter = new TransformStream({
      transform(chunk, stream) {
        [receivedBytes, idleTicks] = [receivedBytes + chunk.length, 0];
        stream.enqueue(chunk);
      },
      flush() {
        pendingCount--;
        onEnd?.();
      },
    });
    const body = response.body.pipeThrough(byteCounter).pipeThrough(new DecompressionStream("gzip"));
    return new Response(body, { headers: { "Content-Type": type } });
  }
  // The promise never settles, so Pyodide does not start without its files.
  function reportFailure(error) {
    reportError(error instanceof WebAssembly.CompileError ? error : new Error(`Download failed: ${error.message}`));
    return new Promise(() => {});
  }
  const fetchBytes = (url) => fetchDecompressed(url, "application/zip").then((response) => response.arrayBuffer()).catch(reportFailure);
  // The page's modules download after the WebAssembly, while Python is starting.
  let pageModules;
  const wasmModule = WebAssembly.compileStreaming(fetchDecompressed(wasmUrl, "application/wasm", () => (pageModules = fetchBytes(modulesUrl)))).catch(reportFailure);
  const stdlibBytes = fetchBytes(stdlibUrl);
  const progressTimer = setInterval(() => {
    showProgress(receivedBytes / totalBytes);
    if (pendingCount && ++idleTicks === STALL_TIMEOUT_MS / PROGRESS_INTERVAL_MS) reportError(new Error("Stalled"));
  }, PROGRESS_INTERVAL_MS);
  const cachedResponses = { [wasmUrl]: async () => new Response(), [stdlibUrl]: async () => ({ ok: true, arrayBuffer: () => stdlibBytes }) };
  window.fetch = (url, ...rest) => cachedResponses[url]?.() ?? originalFetch(url, ...rest);
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = await wasmModule;
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
  return () => {
    [window.fetch, WebAssembly.instantiateStreaming] = [originalFetch, originalInstantiate];
    return pageModules.finally(() => clearInterval(progressTimer));
  };
}

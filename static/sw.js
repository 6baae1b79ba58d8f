// The service worker. Each deployment has its own cache, which is complete before the worker activates.
const BUILD = "{build}";
const FILES = {files};
const PREFIX = `leastline ${registration.scope} `;
const CACHE = PREFIX + BUILD;

async function fetchAsset(file) {
  // Files in a content-hashed directory are immutable, so any cached response except an error is valid.
  const cached = /^(app|runtime)-/.test(file) && ((await caches.match(file)) ?? (await fetch(file, { cache: "force-cache" })));
  return cached.ok ? cached : fetch(file, { cache: "reload" });
}

async function installCache() {
  const cache = await caches.open(CACHE);
  try {
    const page = await fetch("./", { cache: "no-cache" });
    const html = await page.text();
    // The host may have been redeployed since this worker was fetched.
    if (!html.includes(`data-build="${BUILD}"`)) throw new Error("The page is from another deployment");
    await Promise.all(
      FILES.map(async (file) => {
        const response = await fetchAsset(file);
        if (!response.ok) throw new Error(`${file} is missing`);
        // A browser will not open a page from a response that was redirected, so the body is copied into a new one.
        await cache.put(file, new Response(response.body, response));
      }),
    );
    await cache.put("./", new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
  await skipWaiting();
}

// An older cache stays while a page from it is open, since that page may still load a library.
// Caches are listed oldest first, so one that a newer worker is filling is left alone.
async function dropOldCaches() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const heldLocks = ((await navigator.locks?.query())?.held ?? []).map((lock) => lock.name);
  for (const name of names.slice(0, Math.max(names.indexOf(CACHE), 0))) {
    if (!heldLocks.includes(`leastline build ${name.slice(PREFIX.length)}`)) await caches.delete(name);
  }
}

async function claimClients() {
  await clients.claim();
  for (const client of await clients.matchAll()) client.postMessage({ build: BUILD });
}

async function getResponse(request, isPage) {
  const current = await caches.match(isPage ? "./" : request.url, { cacheName: CACHE, ignoreVary: true });
  return current ?? (await caches.match(request.url, { ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(installCache()));
addEventListener("activate", (event) => event.waitUntil(claimClients()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET" || !url.startsWith(registration.scope)) return;
  const isPage = ["", "index.html"].includes(url.slice(registration.scope.length));
  event.respondWith(getResponse(request, isPage));
  if (isPage) event.waitUntil(dropOldCaches());
});

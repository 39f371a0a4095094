/** Keeps the page's own files, so that it works offline. It never sees the user's. */

declare const self: ServiceWorkerGlobalScope;
// Filled in by www/build/offline.ts.
declare const VERSION: string;
declare const SHELL: string[];
declare const SAMPLES: string[];
declare const PYTHON: string[];

const { scope } = self.registration;
/** One host may serve several copies, each from its own subpath. */
const CACHE_PREFIX = `batchlens ${scope} `;
const openCache = (): Promise<Cache> => caches.open(CACHE_PREFIX + VERSION);

async function keep(paths: string[]): Promise<void> {
  const cache = await openCache();
  await Promise.all(paths.map(async (path) => (await cache.match(path)) ?? cache.add(path)));
}

async function isKept(paths: string[]): Promise<boolean> {
  const cache = await openCache();
  return (await Promise.all(paths.map((path) => cache.match(path, { ignoreVary: true })))).every(Boolean);
}

async function forgetOlderVersions(): Promise<void> {
  const names = await caches.keys();
  const older = names.filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_PREFIX + VERSION);
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** For files named by their contents, which never change. */
async function cacheFirst(event: FetchEvent): Promise<Response> {
  const cache = await openCache();
  const kept = await cache.match(event.request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(event.request);
  if (response.ok) event.waitUntil(cache.put(event.request, response.clone()));
  return response;
}

async function networkFirst(request: Request): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    const cache = await openCache();
    return (await cache.match(request.mode === "navigate" ? scope : request.url)) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(keep(SHELL)));

self.addEventListener("activate", (event) =>
  event.waitUntil(Promise.all([forgetOlderVersions(), self.clients.claim()])),
);

self.addEventListener("message", (event) => {
  if (event.data === "keep-samples") event.waitUntil(keep(SAMPLES));
  const answer = async (): Promise<void> => event.ports[0]?.postMessage(await isKept(PYTHON));
  if (event.data === "has-python") event.waitUntil(answer());
  if (event.data === "keep-python") event.waitUntil(keep(PYTHON).then(answer, answer));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const namedByContents = /^(assets|samples)\/(?!index\.json)/.test(request.url.slice(scope.length));
  event.respondWith(namedByContents ? cacheFirst(event) : networkFirst(request));
});

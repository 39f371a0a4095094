// A static host for the built page, on loopback and under a subpath.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const BUILT_PAGE = fileURLToPath(new URL("../../dist/www", import.meta.url));
const SUBPATH = "/some/sub/path/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** `requested` gains the path of every request. `intercept` may answer one by returning true. */
export async function hostPage(intercept = () => false) {
  const requested = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.startsWith(SUBPATH) ? pathname.slice(SUBPATH.length) || "index.html" : pathname;
    requested.push(path);
    if (intercept(path, request, response)) return;
    const body = path === pathname ? undefined : await readFile(join(BUILT_PAGE, path)).catch(() => undefined);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    // Without the browser's own cache, whatever works offline is the service worker's doing.
    response.writeHead(body ? 200 : 404, { "content-type": type, "cache-control": "no-store" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${SUBPATH}`,
    requested,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

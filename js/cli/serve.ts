import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { platform } from "#platform";
import { errorCode, InputError } from "../errors.ts";
import { type Command, onlyPath, parse, SCAN_HELP, SCAN_OPTIONS, spread, wholeNumber } from "./arguments.ts";
import { ServedDataset } from "./served-dataset.ts";
import { Settings } from "./simulation.ts";
import { print } from "./terminal.ts";

const OPTIONS = { ...SCAN_OPTIONS, port: { type: "string" }, facts: { type: "string", multiple: true } } as const;
const DEFAULT_PORT = 8417;
const LOOPBACK = "127.0.0.1";
const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".woff2": "font/woff2",
};

export const serve: Command = {
  summary: "Serve the page on this machine",
  help: `Usage: batchlens serve [DIR] [options]

Serves the page on ${LOOPBACK}. The files that you drop on it are read by the browser, not by this server.
With DIR, it is scanned here and the page opens on it. From another machine: ssh -L ${DEFAULT_PORT}:${LOOPBACK}:${DEFAULT_PORT} HOST

  --port N                The port (default: ${DEFAULT_PORT}, or a free one if that is taken; 0 for any)
  --facts FILE...         Reuse what "batchlens scan" saved
${SCAN_HELP}`,

  async run(args) {
    const { values, positionals } = parse(spread(args, "--facts"), OPTIONS);
    const port = values.port === undefined ? undefined : wholeNumber("--port", values.port, 0, 65_535);
    const files = await pageFiles(fileURLToPath(new URL("./www", import.meta.url)));
    const path = positionals.length > 0 ? onlyPath(positionals, "serve") : undefined;
    const dataset =
      (path ?? values.facts)
        ? new ServedDataset(await new Settings({ ...values, "no-config": true }, []).audit(path))
        : undefined;
    // Loaded late, so that the other commands start sooner.
    const { createServer } = await import("node:http");
    const server = createServer((request, response) => respond(files, dataset, request, response));
    const listen = (number: number): Promise<unknown> => once(server.listen(number, LOOPBACK), "listening");
    await listen(port ?? DEFAULT_PORT).catch((error) => {
      if (port === undefined) return listen(0);
      throw new InputError(`Port ${port} cannot be used (${errorCode(error)}). Choose another with --port.`);
    });
    await print(
      `batchlens is at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${dataset ? `#dataset=${dataset.key}` : ""} (Ctrl-C stops it)`,
    );
    await once(server, "close");
    return 0;
  },
};

/** Requests are looked up in this list and never joined to a path, so none can leave the folder. */
async function pageFiles(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder, { recursive: true }).catch(() => {
    throw new InputError("The page has not been built. Run `npm run build`.");
  });
  const files = new Map(names.map((name) => [`/${name.replaceAll(sep, "/")}`, join(folder, name)]));
  // The package may not carry it, but depends on it.
  const libheif = platform.libheif();
  if (libheif) files.set("/assets/libheif.mjs", fileURLToPath(libheif));
  return files.set("/", join(folder, "index.html"));
}

async function respond(
  files: Map<string, string>,
  dataset: ServedDataset | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== "GET" && request.method !== "HEAD") return void response.writeHead(405).end();
  const file = files.get(requestedPath(request));
  const body = await (file ? readFile(file) : dataset?.get(requestedPath(request)))?.catch(() => undefined);
  if (!body) return void response.writeHead(404).end();
  response.writeHead(200, {
    "content-type": TYPES[extname(file ?? "")] ?? "application/octet-stream",
    "content-length": body.length,
    "cache-control": file ? "no-cache" : "no-store",
    "x-content-type-options": "nosniff",
  });
  response.end(body);
}

function requestedPath({ url = "" }: IncomingMessage): string {
  try {
    return decodeURIComponent(url.split("?")[0]!);
  } catch {
    return "";
  }
}

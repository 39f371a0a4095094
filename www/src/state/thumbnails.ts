/** Thumbnails on demand. A picture that scrolls out of sight before its turn is never decoded. */

import type { Picture } from "batchlens";
import { audit } from "./audit.ts";

const SIZE = 256;
const MOST_KEPT = 300;
const MOST_AT_ONCE = 4;

/** `null` is a file with no picture. */
export type Thumbnail = Picture | null;

interface Request {
  path: string;
  deliver(thumbnail: Thumbnail): void;
}

/** The least recently used comes first. */
const kept = new Map<string, Promise<Thumbnail>>();
const waiting = new Set<Request>();
let running = 0;

audit.subscribe(() => kept.clear());

function remember(path: string, thumbnail: Promise<Thumbnail>): void {
  kept.delete(path);
  kept.set(path, thumbnail);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!);
}

async function decode(path: string): Promise<Thumbnail> {
  running++;
  const picture = await audit.value?.thumbnail(path, SIZE).catch(() => undefined);
  running--;
  serve();
  return picture ?? null;
}

function serve(): void {
  for (const request of waiting) {
    if (running >= MOST_AT_ONCE && !kept.has(request.path)) continue;
    waiting.delete(request);
    const thumbnail = kept.get(request.path) ?? decode(request.path);
    remember(request.path, thumbnail);
    void thumbnail.then((picture) => request.deliver(picture));
  }
}

/** Returns a function that withdraws the request. */
export function requestThumbnail(path: string, deliver: (thumbnail: Thumbnail) => void): () => void {
  const request = { path, deliver };
  waiting.add(request);
  serve();
  return () => {
    waiting.delete(request);
    request.deliver = () => {};
  };
}

import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";

/** The files of a recording that `oracle/record_loaders.py` wrote, whole and damaged, with each loader's outcome. */
export function recordedFiles(path) {
  const { loaders, outcomes, files } = JSON.parse(readFileSync(path));
  const byLoader = (results) => Object.fromEntries(loaders.map((name, index) => [name, outcomes[results[index]]]));
  return files.flatMap(({ name, zlib, results, damaged }) => {
    const sound = inflateSync(Buffer.from(zlib, "base64"));
    const copies = damaged.map(({ at, write, results: own }, index) => {
      const rest = write ? [Buffer.from(write), sound.subarray(at + write.length)] : [];
      return {
        name: `${index}-${write ? `${write.length}-written` : "cut"}-at-${at}-${name}`,
        bytes: Buffer.concat([sound.subarray(0, at), ...rest]),
        outcomes: byLoader(own),
        isDamaged: true,
      };
    });
    return [{ name, bytes: sound, outcomes: byLoader(results), isDamaged: false }, ...copies];
  });
}

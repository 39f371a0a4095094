// The `Host` of src/cli/host.rs, which says what each method is for.

import { constants } from "node:fs";
import { copyFile, link, realpath, symlink } from "node:fs/promises";
import { resolve } from "node:path";
import { readModel } from "../embedding/model.ts";
import { Engine } from "../engine/engine.ts";
import { errorCode } from "../base/errors.ts";
import type { Duplication, Request } from "../generated/tools.js";
import { modelFolder } from "./hub.ts";
import { systemPath } from "../node/names.ts";
import { nameSavedFacts } from "../engine/saved-facts.ts";
import { CliAudit, startAudit } from "./audit.ts";
import { serve } from "./serve.ts";
import { print, showProgress } from "./terminal.ts";

const FILES_AT_ONCE = 8;

export const host = {
  print,

  async audit(request: Request, onLocated: (location: string) => void): Promise<CliAudit> {
    const model = request.embeddings === undefined ? undefined : await findModel(request.embeddings);
    const live = await startAudit(request, onLocated);
    if (model !== undefined) await live.embed(model);
    return new CliAudit(live.engine, live, request);
  },

  async scan({ path, facts, shard, scan }: Request): Promise<CliAudit> {
    const engine = new Engine({ ...scan, onProgress: showProgress });
    if (facts.length > 0) await engine.restore(nameSavedFacts(facts));
    await engine.open(await engine.list(path!), shard && { index: shard[0], count: shard[1] });
    await engine.scanAll(scan.quick ? "structure" : "pixels");
    if (!scan.quick) await engine.decodeRest();
    await engine.session.call("setLocation", resolve(path!));
    return new CliAudit(engine);
  },

  async duplicate(files: [from: string, to: string][], how: Duplication): Promise<[number, string] | undefined> {
    const pending = files.entries();
    let problem: [number, string] | undefined;
    const work = async (): Promise<void> => {
      for (const [position, [from, to]] of pending) {
        if (problem) return;
        await duplicate(systemPath(from), systemPath(to), how).catch(
          (error: unknown) => (problem ??= [position, errorCode(error) ?? "EIO"]),
        );
      }
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
    return problem;
  },

  serve: (port: number | undefined, request: Request | undefined): Promise<void> =>
    serve(port, request && (() => startAudit(request))),
};

/** It is read once before the scan, which a slip in its name should not cost. */
async function findModel(name: string): Promise<string> {
  const folder = await modelFolder(name, (url) => console.error(`Fetching ${url}`));
  await readModel(folder);
  return folder;
}

async function duplicate(from: string | Buffer, to: string | Buffer, how: Duplication): Promise<void> {
  if (how === "copy") return copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  return (how === "hard" ? link : symlink)(await realpath(from, "buffer"), to);
}

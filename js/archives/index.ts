import type { Pool } from "../pool.ts";
import type { Source } from "../source.ts";

export interface Member {
  size: number;
}

/** The members of the source, if it is an archive or a folder of shards. */
export async function openArchives(
  _source: Source,
  _pool: Pool,
  _share?: (path: string) => boolean,
): Promise<Source | undefined> {
  return undefined;
}

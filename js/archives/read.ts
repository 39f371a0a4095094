import { fileError } from "../errors.ts";
import type { Store } from "../source.ts";
import type { Member } from "./index.ts";

export function readMember(_store: Store, _member: Member): Uint8Array {
  throw fileError("ENOTSUP");
}

export const archiveApi = {};

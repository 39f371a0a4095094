// A Parquet file, read through hyparquet a row group at a time.

import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { OpenFile } from "../platform.ts";

/** Why a file is not read. Its message is a clause. */
export class Refusal extends Error {
  /** False only when pyarrow would refuse the file too. */
  readonly ours: boolean;

  constructor(why: string, ours: boolean) {
    super(why);
    this.ours = ours;
  }
}

export interface RowGroup {
  start: number;
  rows: number;
}

const MOST_FOOTER_BYTES = 128 << 20;
const MOST_GROUP_BYTES = 1 << 30;

/** These have one framing each, so a page that they refuse is damaged for every reader. */
const CERTAIN = ["SNAPPY", "ZSTD"];

const CHECKED: Compressors = Object.fromEntries(
  Object.entries(compressors).map(([codec, decompress]) => [
    codec,
    (input: Uint8Array, length: number): Uint8Array => {
      try {
        // The library's LZ4 fails on an empty page, as of a column with no values.
        return length === 0 ? new Uint8Array() : decompress(input, length);
      } catch (error) {
        if (error instanceof RangeError || !CERTAIN.includes(codec)) throw error;
        throw new Refusal("its compressed data is damaged", false);
      }
    },
  ]),
);

export class ParquetFile {
  readonly columns: SchemaTree[];
  readonly groups: RowGroup[];
  readonly rows: number;
  readonly #metadata: FileMetaData;

  static async open(file: OpenFile): Promise<ParquetFile> {
    checkEnds(file);
    return new ParquetFile(await parquetMetadataAsync(asBuffer(file), { geoparquet: false }));
  }

  private constructor(metadata: FileMetaData) {
    this.#metadata = metadata;
    this.columns = parquetSchema(metadata).children;
    let start = 0;
    this.groups = metadata.row_groups.map((group) => {
      const rows = Number(group.num_rows);
      return { start: (start += rows) - rows, rows };
    });
    this.rows = start;
  }

  /** A value from the schema's metadata. */
  note(key: string): string | undefined {
    return this.#metadata.key_value_metadata?.find((entry) => entry.key === key)?.value;
  }

  /** What reading these columns takes, in one row group or in all. */
  cost(columns: string[], group?: number): { bytes: number; values: number } {
    const wanted = new Set(columns);
    const groups = group === undefined ? this.#metadata.row_groups : [this.#metadata.row_groups[group]!];
    const cost = { bytes: 0, values: 0 };
    for (const { meta_data: chunk } of groups.flatMap((each) => each.columns)) {
      if (!chunk || !wanted.has(chunk.path_in_schema[0]!)) continue;
      cost.bytes += Number(chunk.total_uncompressed_size);
      cost.values += Number(chunk.num_values);
    }
    return cost;
  }

  /** The rows of one group, each with a cell for each of `columns`. */
  async read(file: OpenFile, group: number, columns: string[]): Promise<unknown[][]> {
    if (this.cost(columns, group).bytes > MOST_GROUP_BYTES) {
      throw new Refusal(`a row group in it is over the limit of ${MOST_GROUP_BYTES >> 30} GiB`, true);
    }
    // Shown one group alone, the library plans no more than that one.
    const only = this.#metadata.row_groups[group]!;
    const metadata = { ...this.#metadata, row_groups: [only], num_rows: only.num_rows };
    let rows: unknown[][] = [];
    const onComplete = (all: unknown[][]): void => void (rows = all);
    await parquetRead({ file: asBuffer(file), metadata, columns, compressors: CHECKED, utf8: false, onComplete });
    return rows;
  }
}

function checkEnds(file: OpenFile): void {
  if (file.size === 0) throw new Refusal("it is empty", false);
  const text = new TextDecoder();
  const head = text.decode(file.read(0, 32));
  const tail = file.read(Math.max(0, file.size - 8), 8);
  const magic = text.decode(tail.subarray(4));
  if (magic === "PARE") throw new Refusal("it is encrypted", true);
  if (magic !== "PAR1") {
    if (head.startsWith("version https://git-lfs")) throw new Refusal("it is a Git LFS pointer", false);
    throw new Refusal(head.startsWith("PAR1") ? "it is cut short" : "it is not a Parquet file", false);
  }
  const footer = new DataView(tail.buffer, tail.byteOffset).getUint32(0, true);
  if (footer > file.size - 8) throw new Refusal("its footer is damaged", false);
  if (footer > MOST_FOOTER_BYTES) {
    throw new Refusal(`its footer is over the limit of ${MOST_FOOTER_BYTES >> 20} MiB`, true);
  }
}

function asBuffer(file: OpenFile): AsyncBuffer {
  return {
    byteLength: file.size,
    slice(start, end = file.size) {
      const bytes = file.read(start, end - start);
      return (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer as ArrayBuffer;
    },
  };
}

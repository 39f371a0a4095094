// The files that Python sees. They are nodes of Pyodide's in-memory file system, made when first
// asked for, so a write or a delete changes only memory: nothing here can write to a disk.

import { errorCode } from "../base/errors.ts";
import type { OpenFile } from "../base/platform.ts";

export type Folder = () => Iterable<[name: string, entry: Entry]>;
export type Entry = { folder: Folder } | { link: string } | FileEntry;

export interface FileEntry {
  open(): OpenFile;
  /** Its place among the audited files. */
  number?: number | undefined;
}

/** `bridge/files.py` tells an audited file by its inode, which is this plus its number. */
const FIRST_INODE = 2 ** 30;
const [FOLDER_MODE, FILE_MODE] = [0o40755, 0o100644];
const ERRNO: Record<string, number> = { EACCES: 2, EISDIR: 31, ELOOP: 32, ENOENT: 44, EIO: 29 };

// Emscripten publishes no types for the parts of its file system that are used here.
// oxlint-disable-next-line typescript/no-explicit-any
type Internal = any;

export class View {
  /** The numbers of the audited files that are left out of their folders. */
  readonly hidden = new Set<number | undefined>();
  readonly #fs: Internal;
  readonly #memory: Internal;
  readonly #onRead: () => void;
  readonly #folderOperations: Internal;
  readonly #fileOperations: Internal;

  constructor(fs: unknown, onRead: () => void) {
    this.#fs = fs;
    this.#memory = this.#fs.filesystems.MEMFS;
    this.#onRead = onRead;
    this.#folderOperations = this.#lazyFolder();
    this.#fileOperations = this.#lazyFile();
  }

  /** Adds a folder's entries at `path`. Names that are there already stay as they are. */
  mount(path: string, folder: Folder): void {
    this.#fs.mkdirTree(path);
    const { node } = this.#fs.lookupPath(path, { follow: true });
    this.#fill(node);
    this.#defer(node, folder);
  }

  link(path: string, target: string): void {
    this.#fs.mkdirTree(path.slice(0, path.lastIndexOf("/")) || "/");
    if (!this.#fs.analyzePath(path, true).exists) this.#fs.symlink(target, path);
  }

  #defer(node: Internal, folder: Folder): void {
    node.unlisted = folder;
    node.node_ops = this.#folderOperations;
  }

  #fill(parent: Internal): void {
    const folder: Folder | undefined = parent.unlisted;
    if (!folder) return;
    const entries = this.#withErrno(() => [...folder()]).filter(
      ([, entry]) => !("number" in entry && this.hidden.has(entry.number)),
    );
    parent.unlisted = undefined;
    // The real order of the names, which an object would lose where they are numbers.
    parent.order = entries.map(([name]) => name);
    parent.contents = Object.assign(Object.create(null), parent.contents);
    for (const [name, entry] of entries) {
      const present = parent.contents[name];
      if (present) {
        if ("folder" in entry && this.#fs.isDir(present.mode) && !present.order && !present.unlisted)
          this.#defer(present, entry.folder);
      } else if ("link" in entry) {
        this.#memory.node_ops.symlink(parent, name, entry.link);
      } else if ("folder" in entry) {
        this.#defer(this.#memory.createNode(parent, name, FOLDER_MODE, 0), entry.folder);
      } else {
        Object.assign(this.#memory.createNode(parent, name, FILE_MODE, 0), this.#fileOperations).entry = entry;
      }
    }
  }

  #lazyFolder(): Internal {
    const plain = this.#memory.ops_table.dir.node;
    return {
      ...plain,
      lookup: (parent: Internal, name: string) => {
        this.#fill(parent);
        return parent.contents[name] ?? plain.lookup(parent, name);
      },
      readdir: (node: Internal) => {
        this.#fill(node);
        const kept = node.order.filter((name: string) => name in node.contents);
        return [...new Set([".", "..", ...kept, ...Object.keys(node.contents)])];
      },
      rmdir: (parent: Internal, name: string) => {
        this.#fill(parent.contents[name]);
        plain.rmdir(parent, name);
      },
    };
  }

  #lazyFile(): Internal {
    const plain = this.#memory.ops_table.file;
    const opened = (stream: Internal): OpenFile => (stream.shared.file ??= this.#open(stream.node));
    const own = (stream: Internal): Internal => {
      this.#copyIntoMemory(stream.node);
      return plain.stream;
    };
    return {
      node_ops: {
        getattr: (node: Internal) => {
          const { number } = node.entry as FileEntry;
          const ino = number === undefined ? node.id : FIRST_INODE + number;
          return { ...plain.node.getattr(node), ino, size: (node.knownSize ??= this.#size(node)) };
        },
        setattr: (node: Internal, attributes: { size?: number }) => {
          if (attributes.size !== undefined) this.#copyIntoMemory(node, attributes.size);
          plain.node.setattr(node, attributes);
        },
      },
      stream_ops: {
        read: (stream: Internal, buffer: Int8Array, offset: number, length: number, position: number) => {
          if (!stream.node.entry) return plain.stream.read(stream, buffer, offset, length, position);
          const bytes = this.#withErrno(() => opened(stream).read(position, length));
          buffer.set(bytes, offset);
          return bytes.length;
        },
        llseek: (stream: Internal, offset: number, whence: number) => {
          const fromEnd = whence === 2 && stream.node.entry;
          return fromEnd ? opened(stream).size + offset : plain.stream.llseek(stream, offset, whence);
        },
        write: (stream: Internal, ...rest: unknown[]) => own(stream).write(stream, ...rest),
        mmap: (stream: Internal, ...rest: unknown[]) => own(stream).mmap(stream, ...rest),
        close: (stream: Internal) => {
          stream.shared.file?.close();
          stream.shared.file = undefined;
        },
      },
    };
  }

  #open(node: Internal): OpenFile {
    if (!node.wasOpened) this.#onRead();
    node.wasOpened = true;
    return this.#withErrno(() => (node.entry as FileEntry).open());
  }

  #size(node: Internal): number {
    const file = this.#open(node);
    file.close();
    return file.size;
  }

  /** From here on it is an ordinary file of the in-memory system, and no longer an audited one. */
  #copyIntoMemory(node: Internal, length = Infinity): void {
    if (!node.entry) return;
    if (length > 0) {
      const file = this.#open(node);
      node.contents = file.read(0, Math.min(length, file.size)).slice();
      node.usedBytes = node.contents.length;
      file.close();
    }
    const plain = this.#memory.ops_table.file;
    Object.assign(node, { entry: undefined, node_ops: plain.node, stream_ops: plain.stream });
  }

  #withErrno<Value>(action: () => Value): Value {
    try {
      return action();
    } catch (error) {
      const code = errorCode(error);
      throw code === undefined ? error : new this.#fs.ErrnoError(ERRNO[code] ?? ERRNO.EIO);
    }
  }

  /** Makes room for so many files. Emscripten's table of names has 4,096 chains, which a large dataset would make long. */
  expect(size: number): void {
    const chains: Internal[] = this.#fs.nameTable;
    if (size <= chains.length) return;
    const nodes = [];
    for (let node of chains) for (; node; node = node.name_next) nodes.push(node);
    this.#fs.nameTable = Array.from({ length: size | 1 });
    for (const node of nodes) this.#fs.hashAddNode(node);
  }
}

/** A folder made of files that are given by their paths. */
export function folderOf(files: Iterable<[path: string, entry: Entry]>): Folder {
  return () => {
    const entries = new Map<string, Entry>();
    const below = new Map<string, [string, Entry][]>();
    for (const [path, entry] of files) {
      const slash = path.indexOf("/");
      const name = slash < 0 ? path : path.slice(0, slash);
      if (slash >= 0 && !below.has(name)) {
        below.set(name, []);
        entries.set(name, { folder: folderOf(below.get(name)!) });
      }
      if (slash >= 0) below.get(name)!.push([path.slice(slash + 1), entry]);
      else if (!entries.has(name)) entries.set(name, entry);
    }
    return entries;
  };
}

export function fileOf(bytes: Uint8Array): FileEntry {
  const read = (offset: number, length: number): Uint8Array => bytes.subarray(offset, offset + length);
  return { open: () => ({ size: bytes.length, modified: NaN, read, close() {} }) };
}

import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FileTransfer, type IncomingFile, RemoteError } from 'sockety';

const CAPACITY = 1024 ** 3;
const MAX_FILES = 100;

interface Entry {
  readonly size: number;
  /** Null while it is arriving. */
  file: FileTransfer | null;
}

/** Keeps the latest shared files on disk, so that each user fetches them at their own pace. */
export class Shelf {
  /** Oldest first. */
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly folder: string) {}

  /** Resolves with the file's id once it is whole. */
  async put(file: IncomingFile): Promise<string> {
    if (/[\\/]/.test(file.name)) throw new RemoteError('BAD_FILE', 'A file name may not hold a folder');
    if (file.size > CAPACITY) throw new RemoteError('TOO_LARGE', 'A file may take at most 1 GiB');
    this.makeRoom(file.size);
    const id = this.newId();
    const entry: Entry = { size: file.size, file: null };
    this.entries.set(id, entry);
    try {
      entry.file = await FileTransfer.fs(await file.saveTo(join(this.folder, id)));
      return id;
    } catch (error) {
      this.remove(id);
      throw error;
    }
  }

  get(id: string): FileTransfer {
    const file = this.entries.get(id)?.file;
    if (!file) throw new RemoteError('NO_FILE', 'There is no such file, or it has made way for newer ones');
    return file;
  }

  /** Random, so that an id from before a restart does not fetch another file. */
  private newId(): string {
    const id = randomBytes(2).toString('hex');
    return this.entries.has(id) ? this.newId() : id;
  }

  private makeRoom(size: number): void {
    const fitsBeside = (entries: Entry[]): boolean =>
      entries.length < MAX_FILES && entries.reduce((sum, entry) => sum + entry.size, size) <= CAPACITY;
    if (!fitsBeside([...this.entries.values()].filter((entry) => entry.file === null))) {
      throw new RemoteError('BUSY', 'Too much is being uploaded: try again later');
    }
    for (const [id, { file }] of this.entries) {
      if (file !== null && !fitsBeside([...this.entries.values()])) this.remove(id);
    }
  }

  private remove(id: string): void {
    this.entries.delete(id);
    rm(join(this.folder, id), { recursive: true, force: true }).catch(console.error);
  }
}

import { isUtf8 } from 'node:buffer';
import { type Dirent, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { misuse } from '../../errors.js';
import { depthOf, isReserved, staysInside } from '../names.js';
import type { Pace } from '../pace.js';
import type { Kind } from '../protocol.js';
import { causeOf, EntryFault, failure, type Tally } from '../report.js';
import type { SendFilesOptions } from './options.js';
import { Source } from './source.js';

/** What Node makes of a byte that is not UTF-8. */
const REPLACEMENT = '\ufffd';

/** One of the paths that the user named. */
interface Root {
  readonly given: string;
  readonly name: string;
  /** With every link followed. */
  readonly path: string;
  readonly isFile: boolean;
}

function findRoots(paths: readonly string[]): Root[] {
  const taken = new Map<string, string>();
  return paths.map((given) => {
    const name = basename(resolve(given));
    if (taken.has(name)) throw misuse(`Both ${taken.get(name)} and ${given} would arrive as "${name}"`);
    taken.set(name, given);
    try {
      const stats = statSync(given);
      if (name === '') throw new EntryFault('it has no name to arrive under');
      if (!stats.isFile() && !stats.isDirectory()) throw new EntryFault('it is neither a file nor a folder');
      return { given, name, path: realpathSync.native(given), isFile: stats.isFile() };
    } catch (error) {
      throw misuse(`Cannot send ${given}: ${causeOf(error)}`, error);
    }
  });
}

const spell = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** Lists all that some paths hold, each folder before its contents. It ends before anything is sent, or a receiver
 * that saves inside one of the paths would feed it for ever. */
export class Scan {
  private readonly sources: Source[] = [];

  constructor(
    private readonly options: SendFilesOptions,
    private readonly tally: Tally,
    private readonly pace: Pace,
  ) {}

  async run(paths: readonly string[]): Promise<Source[]> {
    for (const root of findRoots(paths)) {
      if (root.isFile) this.sources.push(new Source('file', root.name, root.path));
      else await this.addFolder(root, root.name, root.path);
    }
    return this.sources;
  }

  private async addFolder(root: Root, name: string, path: string): Promise<void> {
    if (this.pace.due) await this.pace.rest();
    let children: Dirent[];
    try {
      children = this.list(name, path);
    } catch (error) {
      return this.fail('folder', name, error);
    }
    const folder = new Source('folder', name, path);
    this.sources.push(folder);
    const subfolders: string[] = [];
    for (const child of children) {
      if (isReserved(child.name)) continue;
      if (child.isFile()) this.sources.push(new Source('file', `${name}/${child.name}`, path + sep + child.name));
      else if (child.isDirectory()) subfolders.push(child.name);
      else {
        if (this.pace.due) await this.pace.rest();
        this.addOther(root, `${name}/${child.name}`, path + sep + child.name, child.isSymbolicLink());
        continue;
      }
      folder.size++;
    }
    for (const child of subfolders) await this.addFolder(root, `${name}/${child}`, path + sep + child);
  }

  /** Only a folder with a suspect name is read again as bytes, which is slower. */
  private list(name: string, path: string): Dirent[] {
    const children = readdirSync(path, { withFileTypes: true });
    if (!children.some((child) => child.name.includes(REPLACEMENT))) return children;
    const raw = readdirSync(path, { withFileTypes: true, encoding: 'buffer' });
    return raw.flatMap((child) => {
      if (isUtf8(child.name)) return [Object.assign(child, { name: child.name.toString() }) as Dirent];
      this.fail('file', `${name}/${spell(child.name)}`, new EntryFault('its name is not UTF-8', 'BAD_FILE_NAME'));
      return [];
    });
  }

  private addOther(root: Root, name: string, path: string, isLink: boolean): void {
    let why = isLink ? 'it is a link' : 'it is a device, a pipe or a socket';
    if (isLink && this.options.links) {
      try {
        const target = targetInside(root.path, name, path);
        if (target !== null) {
          this.sources.push(new Source('link', name, path, target));
          return;
        }
      } catch (error) {
        this.fail('link', name, error);
        return;
      }
      why = 'it is a link that leads out of the folder';
    }
    this.options.onSkip?.(join(root.given, name.slice(root.name.length)), why);
    if (!this.options.skipLinks) this.fail('link', name, new EntryFault(why, 'UNSUPPORTED'));
  }

  private fail(kind: Kind, name: string, error: unknown): void {
    this.tally.settle({ kind, name, size: 0 }, failure(name, 'sent', error));
  }
}

/** What a link should hold at the receiver, or null if it leads out of `root`. */
function targetInside(root: string, name: string, path: string): string | null {
  const bytes = readlinkSync(path, 'buffer');
  if (!isUtf8(bytes)) throw new EntryFault('the name that it leads to is not UTF-8', 'BAD_FILE_NAME');
  const withSlashes = (text: string): string => text.replaceAll(sep, '/');
  const target = withSlashes(bytes.toString());
  const plain = !isAbsolute(target) && staysInside(target, depthOf(name) - 1);
  let end: string;
  try {
    end = realpathSync.native(path);
  } catch {
    // It leads to nothing yet, so its text is all there is to judge.
    return plain ? target : null;
  }
  if (end !== root && !end.startsWith(root + sep)) return null;
  return plain ? target : withSlashes(relative(dirname(path), end)) || '.';
}

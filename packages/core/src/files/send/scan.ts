import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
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
  readonly stats: Stats;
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
      return { given, name, path: realpathSync.native(given), stats };
    } catch (error) {
      throw misuse(`Cannot send ${given}: ${causeOf(error)}`, error);
    }
  });
}

const spell = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** Finds and measures all that some paths hold, each folder before its contents. */
export class Scan {
  private readonly sources: Source[] = [];

  constructor(
    private readonly options: SendFilesOptions,
    private readonly tally: Tally,
    private readonly pace: Pace,
  ) {}

  async run(paths: readonly string[]): Promise<Source[]> {
    for (const root of findRoots(paths)) {
      if (root.stats.isFile()) this.sources.push(new Source('file', root.name, root.path, root.stats));
      else await this.addFolder(root, root.name, root.path, root.stats);
    }
    return this.sources;
  }

  private async addFolder(root: Root, name: string, path: string, stats: Stats): Promise<void> {
    let children: string[];
    try {
      children = this.list(name, path);
    } catch (error) {
      return this.fail('folder', name, error);
    }
    const folder = new Source('folder', name, path, stats);
    this.sources.push(folder);
    const subfolders: [name: string, path: string, stats: Stats][] = [];
    for (const child of children) {
      if (this.pace.due) await this.pace.rest();
      if (isReserved(child)) continue;
      const found = this.measure(root, `${name}/${child}`, path + sep + child);
      if (found instanceof Source) this.sources.push(found);
      else if (found !== null) subfolders.push([`${name}/${child}`, path + sep + child, found]);
      if (found !== null && !(found instanceof Source && found.kind === 'link')) folder.size++;
    }
    for (const subfolder of subfolders) await this.addFolder(root, ...subfolder);
  }

  /** Only a folder with a suspect name is read again as bytes, which is slower. */
  private list(name: string, path: string): string[] {
    const children = readdirSync(path);
    if (!children.some((child) => child.includes(REPLACEMENT))) return children;
    return readdirSync(path, 'buffer').flatMap((child) => {
      if (isUtf8(child)) return [child.toString()];
      this.fail('file', `${name}/${spell(child)}`, new EntryFault('its name is not UTF-8', 'BAD_FILE_NAME'));
      return [];
    });
  }

  /** A file or a link as a source, a folder's `Stats`, or null for what is left out. */
  private measure(root: Root, name: string, path: string): Source | Stats | null {
    let why = 'it is a device, a pipe or a socket';
    try {
      const stats = lstatSync(path);
      if (stats.isFile()) return new Source('file', name, path, stats);
      if (stats.isDirectory()) return stats;
      if (stats.isSymbolicLink()) {
        const target = this.options.links ? targetInside(root.path, name, path) : null;
        if (target !== null) return new Source('link', name, path, stats, target);
        why = this.options.links ? 'it is a link that leads out of the folder' : 'it is a link';
      }
    } catch (error) {
      this.fail('file', name, error);
      return null;
    }
    this.options.onSkip?.(join(root.given, name.slice(root.name.length)), why);
    if (!this.options.skipLinks) this.fail('link', name, new EntryFault(why, 'UNSUPPORTED'));
    return null;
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

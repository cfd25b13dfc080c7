// The names of all that a receiver keeps on disk. docs/files.md describes them, and a sample in the tests pins them.
import { createHash, randomBytes } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from '../../node/placing.js';

const VERSION = 1;
const NAME = new RegExp(
  `^\\.sockety-${VERSION}-(?:(?<key>[0-9a-f]{32})-)?(?<owner>kept|[0-9a-f]{12}_\\d+)-[0-9a-f]+\\.(?<type>part|temp|list)$`,
);

/** What `saveTo` writes to, for a sender of version 0.1. It names no owner. */
const UNOWNED = /^\.sockety-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.part$/;

/** The owner of a file that nobody is writing. */
export const NOBODY = 'kept';

export interface StoredName {
  /** The start of a large file; a small file, link or folder on its way in; the folders that may hold either. */
  readonly type: 'part' | 'temp' | 'list';
  /** Which file of its folder a `part` is the start of. */
  readonly key?: string;
  readonly owner: string;
}

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const keyOf = (lastName: string): string => sha256(lastName).slice(0, 32);

let knownMachine: string | undefined;

/** Stands for the processes whose ids this one can look up. Containers may share a host name, but not those. */
function machine(): string {
  knownMachine ??= sha256(`${hostname()}\n${processNamespace()}`).slice(0, 12);
  return knownMachine;
}

function processNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return '';
  }
}

export const thisProcess = (): string => `${machine()}_${process.pid}`;

/** True only if it is certain that the owner writes no more. */
export function hasLeft(owner: string): boolean {
  if (owner === NOBODY) return true;
  const [where, pid] = owner.split('_');
  if (where !== machine()) return false;
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

const nonce = randomBytes(6).toString('hex');
let serial = 0;

/** A name that no other file has had. */
export function newName({ type, key, owner }: StoredName): string {
  return `.sockety-${VERSION}-${key === undefined ? '' : `${key}-`}${owner}-${nonce}${(serial++).toString(16)}.${type}`;
}

/** Null for any other file, and for one of another version, which is left alone. */
export function parseName(name: string): StoredName | null {
  if (!name.startsWith('.sockety-')) return null;
  if (UNOWNED.test(name)) return { type: 'temp', owner: 'unknown' };
  return (NAME.exec(name)?.groups as StoredName | undefined) ?? null;
}

import { type Options, Unpackr } from 'msgpackr';
import { describe, SocketyError } from '../errors.js';
import { workspace } from './bytes.js';
import { Token } from './format.js';
import { type Budget, credentialsBudget, malformed, valueBudget } from './limits.js';
import type { Dialect } from './packed.js';
import { Scanner } from './scanner.js';
import type { Shapes } from './shapes.js';
import { type Structure, standIn, standIns } from './stand-ins.js';

const MAX_HELD_SIZE = 256 * 1024;
const NIL = Buffer.alloc(1, Token.Nil);
const NO_STRUCTURES: Structure[] = [];
const ONLY_STAND_IN = [standIn];

// `trusted` only stops msgpackr from trimming the table: the scanner lets no definition of a record through.
const unpackr = new Unpackr({ useRecords: false, trusted: true } as Options) as Unpackr & { structures: Structure[] };
const scanner = new Scanner();
const range = { start: 0, end: 0 };

/**
 * Reads the value that lies from `start` to `end`, and keeps nothing of `bytes`. `from` is the table of a marked
 * payload, `'foreign'` if a foreign peer wrote it, and else null. Throws `LIMIT_EXCEEDED` or `BAD_PAYLOAD`.
 */
export function unpack(bytes: Buffer, start: number, end: number, from: Shapes | Dialect | null): unknown {
  return read(bytes, start, end, from, valueBudget);
}

/** Reads what a stranger has sent: plain data, within a small budget. */
export function unpackCredentials(bytes: Buffer, from: Dialect = 'plain'): unknown {
  return read(bytes, 0, bytes.length, from, credentialsBudget);
}

function read(bytes: Buffer, start: number, end: number, from: Shapes | Dialect | null, budget: Budget): unknown {
  const shapes = typeof from === 'string' ? null : from;
  try {
    scanner.open(bytes, start, end, shapes);
    scanner.scan(budget, from === 'foreign');
    if (scanner.places.length > scanner.lookalikes) return buildWithStandIns(start, from === 'foreign');
    return build(bytes, start, end, shapes?.structures ?? NO_STRUCTURES);
  } catch (cause) {
    throw cause instanceof SocketyError ? cause : malformed(describe(cause), cause);
  } finally {
    scanner.close();
    // msgpackr holds its last source until it reads another.
    if (bytes.length > MAX_HELD_SIZE) build(NIL, 0, 1, NO_STRUCTURES);
  }
}

function buildWithStandIns(start: number, isForeign: boolean): unknown {
  const { bytes, end, shapes, places } = scanner;
  if (places.some((place, i) => i > 0 && place < places[i - 1])) places.sort((a, b) => a - b);
  try {
    standIns.open(bytes, start, end, null);
    standIns.insert(places, isForeign, workspace.open());
    return build(workspace.bytes, 0, workspace.size, shapes?.structures ?? ONLY_STAND_IN);
  } finally {
    standIns.close();
    workspace.close();
  }
}

function build(bytes: Buffer, start: number, end: number, structures: Structure[]): unknown {
  range.start = start;
  range.end = end;
  unpackr.structures = structures;
  return unpackr.unpack(bytes, range);
}

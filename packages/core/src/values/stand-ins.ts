// msgpackr reads extension types through a registry that it shares with the whole program, so it is never shown one.
// Each is replaced with a stand-in: a record of the reserved shape, whose reader is ours.
import { Unpackr } from 'msgpackr';
import type { ByteSink } from './bytes.js';
import { Cursor, isExtension } from './cursor.js';
import { MAX_HEADER_SIZE, putHeader, TAG_SIZE, Token } from './format.js';
import { readLeaf } from './read-leaves.js';
import { GAP, reviveError, reviveGaps, reviveMap, reviveObject } from './revive.js';

/** A shape as msgpackr holds it. It calls `read` for each record, and makes that function if there is none. */
export type Structure = string[] & { read?: () => unknown; highByte?: number };

/** What a stand-in stands for. All from `Sparse` on are followed by an array of their parts. */
export const enum Role {
  Leaf,
  Gap,
  Sparse,
  Map,
  Object,
  Set,
  Error,
  RegExp,
}

const ROLES = 8;

/** One number says where a stand-in goes and what it stands for. Such numbers sort by place. */
export function placeOf(at: number, role: Role): number {
  return at * ROLES + role;
}

/** The stand-ins of the value that is being read. */
class StandIns extends Cursor {
  private places: readonly number[] = [];
  private next = 0;
  private isForeign = false;

  /** The opened bytes, with a stand-in at each of the places, which are in order. */
  insert(places: readonly number[], isForeign: boolean, sink: ByteSink): void {
    this.places = places;
    this.next = 0;
    this.isForeign = isForeign;
    for (const place of places) {
      const role = place % ROLES;
      const at = (place - role) / ROLES;
      sink.append(this.bytes, this.at, at);
      sink.appendByte(Token.Reserved);
      this.at = at;
      if (role >= Role.Set) this.skip(TAG_SIZE);
      else if (role !== Role.Sparse) this.replace(role, sink);
    }
    sink.append(this.bytes, this.at, this.end);
  }

  /** Drops a leaf, or turns the header of a map into that of an array. */
  private replace(role: Role, sink: ByteSink): void {
    const token = this.byte();
    if (token < Token.FixMap) return;
    const length = this.length(token);
    if (role < Role.Sparse) this.skip(length + Number(isExtension(token)));
    else sink.size = putHeader(sink.reserve(MAX_HEADER_SIZE), sink.size, Token.FixArray, 2 * length);
  }

  read(): unknown {
    const place = this.places[this.next++];
    const role = place % ROLES;
    if (role === Role.Leaf) {
      this.at = place / ROLES;
      return readLeaf(this, this.isForeign);
    }
    if (role === Role.Gap) return GAP;
    const parts = readParts();
    if (role === Role.Sparse) return reviveGaps(parts);
    if (role === Role.Map) return reviveMap(parts);
    if (role === Role.Object) return reviveObject(parts);
    if (role === Role.Set) return new Set(parts);
    return role === Role.Error ? reviveError(parts) : new RegExp(parts[0] as string, parts[1] as string);
  }

  override close(): void {
    super.close();
    this.places = [];
  }
}

export const standIns: StandIns = new StandIns();

export const standIn: Structure = Object.assign([], { read: () => standIns.read() });

// msgpackr does not export the function that reads its next value, but the reader of a record calls it.
const box: Structure = ['parts'];
new Unpackr({ structures: [box] }).unpack(Uint8Array.of(Token.Reserved, Token.Nil));

function readParts(): unknown[] {
  return (box as unknown as { read(): { parts: unknown[] } }).read().parts;
}

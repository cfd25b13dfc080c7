import { Cursor, endsEarly, isExtension } from './cursor.js';
import { Extension, HOLE, isArray, isString, isTag, Token } from './format.js';
import {
  type Budget,
  exceeded,
  LONG_KEY_SIZE,
  MAX_ARRAY_LENGTH,
  MAX_BIGINT_SIZE,
  MAX_LONG_KEYS,
  malformed,
  patternCost,
  valueBudget,
} from './limits.js';
import { placeOf, Role } from './stand-ins.js';
import { hashBytes, indexIn, isProto, Layouts, Weight, weightOfIndexes } from './weights.js';

/** A payload this many times smaller than the budget cannot exceed it with new keys, so they are not tracked. */
const UNTRACKED_RATIO = 1024;

/**
 * Walks the bytes of a value before anything is built. It checks them, weighs what they would become, and notes the
 * places that msgpackr must not read.
 */
export class Scanner extends Cursor {
  /** Where stand-ins go, in no order. */
  places: number[] = [];
  /** How many of them are only the integer 64, which looks like a stand-in and so needs one if there are others. */
  lookalikes = 0;
  private budget: Budget = valueBudget;
  private isForeign = false;
  private memory = 0;
  private errors = 0;
  private patterns = 0;
  private longKeys = 0;
  private layouts: Layouts | null = null;

  scan(budget: Budget, isForeign: boolean): void {
    this.budget = budget;
    this.isForeign = isForeign;
    this.memory = this.errors = this.patterns = this.longKeys = this.lookalikes = 0;
    if ((this.end - this.at) * UNTRACKED_RATIO > budget.memory) this.layouts = new Layouts();
    this.values(1, 0);
    this.expectEnd();
    this.weigh(0);
  }

  override close(): void {
    super.close();
    this.layouts = null;
    if (this.places.length > 0) this.places = [];
  }

  /** Steps over that many values, the commonest kinds without a call. Returns whether it met a gap. */
  private values(count: number, depth: number, mayHaveGaps = false): boolean {
    const { bytes, end } = this;
    let { at } = this;
    let memory = 0;
    let hasGaps = false;
    for (let left = count; left > 0; left--) {
      if (at >= end) throw endsEarly();
      const token = bytes[at++];
      if (token < Token.Reserved || token > Token.Map32) continue;
      if ((token & 0xe0) === Token.FixString) {
        memory += Weight.String + (token & 0x1f);
        at += token & 0x1f;
      } else if (token < Token.FixMap && this.shapes !== null) {
        this.at = at;
        const fields = this.shape(token).keys.length;
        this.enter(fields, depth + 1, Weight.Object);
        this.values(fields, depth + 1);
        at = this.at;
      } else if (token >= Token.Float32 && token < Token.Int64 && token !== Token.Uint64) {
        if (token <= Token.Float64 || token === Token.Uint32) memory += Weight.Number;
        at += 1 << (token & 3);
      } else if (
        token === Token.FixExt1 &&
        mayHaveGaps &&
        bytes[at] === Extension.Undefined &&
        bytes[at + 1] === HOLE
      ) {
        this.standIn(at - 1, Role.Gap, 0);
        hasGaps = true;
        at += 2;
      } else if (token !== Token.Nil && token !== Token.False && token !== Token.True) {
        this.at = at;
        this.other(token, depth);
        at = this.at;
      }
    }
    if (at > end) throw endsEarly();
    this.at = at;
    this.memory += memory;
    return hasGaps;
  }

  private other(token: number, depth: number): void {
    const start = this.at - 1;
    if (token < Token.FixMap) {
      if (token !== Token.Reserved) return;
      this.lookalikes++;
      this.standIn(start, Role.Leaf, 0);
      return;
    }
    const length = this.length(token);
    if (isArray(token)) this.array(start, length, depth + 1);
    else if (token < Token.FixArray || token >= Token.Map16) this.map(start, length, depth + 1);
    else if (isExtension(token)) this.extension(start, length, depth);
    else if (token === Token.NeverUsed) throw malformed('no value begins with the byte 0xc1');
    else {
      const { bytes, at } = this;
      this.skip(length);
      if (token <= Token.Bin32) this.standIn(start, Role.Leaf, Weight.Binary);
      else if (token === Token.Uint64 || token === Token.Int64) this.standIn(start, Role.Leaf, Weight.BigInt);
      else if (isString(token)) {
        this.weigh(Weight.String + length);
        // The TextDecoder that msgpackr uses for a long string would drop a U+FEFF at its start.
        if (length > 2 && bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf)
          this.standIn(start, Role.Leaf, 0);
      }
    }
  }

  private array(start: number, length: number, depth: number): void {
    this.enter(length, depth, Weight.Array);
    if (this.values(length, depth, true)) this.standIn(start, Role.Sparse, 0);
  }

  private map(start: number, size: number, depth: number): void {
    this.enter(size, depth, Weight.Object);
    const { bytes } = this;
    const isMarked = bytes[start] === Token.Map32 && (size === 0 || bytes[this.at] === Token.String32);
    let role = isMarked && !this.isForeign ? Role.Map : null;
    let layout = 0;
    let indexes = 0;
    let indexesWeight = 0;
    for (let left = size; left > 0; left--) {
      const keyStart = this.at;
      const token = this.byte();
      let length = token & 0x1f;
      if ((token & 0xe0) === Token.FixString) this.skip(length);
      else {
        length = isString(token) ? this.length(token) : 0;
        this.at = keyStart;
        this.member(depth);
        if (!isString(token)) role = Role.Map;
      }
      const text = this.at - length;
      if (isProto(bytes, text, length)) role ??= Role.Object;
      const index = indexIn(bytes, text, length);
      if (index >= 0) indexesWeight = Math.max(indexesWeight, weightOfIndexes(index, ++indexes));
      if (this.layouts !== null) layout = hashBytes(layout, bytes, text, length);
      this.values(1, depth);
    }
    if (role !== null) this.standIn(start, role, Weight.Collection + size * (Weight.Entry + Weight.String));
    if (role !== Role.Map) this.weigh(indexesWeight + (this.layouts?.weigh(layout, size) ?? 0));
  }

  /** A key of a map, or a member of a Set. */
  private member(depth: number): void {
    const start = this.at;
    this.values(1, depth);
    if (this.at - start >= LONG_KEY_SIZE && isString(this.bytes[start]) && ++this.longKeys > MAX_LONG_KEYS)
      throw exceeded(`has more than ${MAX_LONG_KEYS} keys of ${LONG_KEY_SIZE} bytes or more`);
  }

  private extension(start: number, size: number, depth: number): void {
    const extension = this.byte();
    this.skip(size);
    if (size === 0) throw malformed('an extension has no data');
    if (extension === Extension.Timestamp) this.standIn(start, Role.Leaf, Weight.Date);
    else if (extension === Extension.Undefined) this.standIn(start, Role.Leaf, 0);
    else if (extension === Extension.Binary) this.standIn(start, Role.Leaf, Weight.Binary);
    else if (extension === Extension.BigInt) {
      if (size > MAX_BIGINT_SIZE) throw exceeded(`has a BigInt of more than ${MAX_BIGINT_SIZE} bytes`);
      this.standIn(start, Role.Leaf, Weight.Binary + size);
    } else if (isTag(extension) && this.bytes[start] === Token.FixExt1) this.tagged(start, extension, depth + 1);
    else throw malformed(`it has the unknown extension type ${extension}`);
  }

  private tagged(start: number, tag: Extension, depth: number): void {
    const token = this.byte();
    if (!isArray(token)) throw malformed(`no array follows the extension type ${tag}`);
    const length = this.length(token);
    this.enter(length, depth, Weight.Array);
    if (tag === Extension.Set) {
      this.standIn(start, Role.Set, Weight.Collection + length * Weight.Entry);
      for (let left = length; left > 0; left--) this.member(depth);
    } else if (tag === Extension.Error) {
      if (++this.errors > this.budget.errors) throw exceeded(`has more than ${this.budget.errors} Errors`);
      this.standIn(start, Role.Error, Weight.Error);
      this.values(length, depth);
    } else {
      if (length !== 2) throw malformed('a RegExp is not its source and its flags');
      this.standIn(start, Role.RegExp, Weight.Collection);
      this.patterns += patternCost(this.patternText(), this.patternText());
      if (this.patterns > this.budget.patterns) throw exceeded('has RegExps that would take too long to build');
    }
  }

  private patternText(): string {
    const { at } = this;
    const token = this.byte();
    if (!isString(token)) throw malformed('a RegExp is not its source and its flags');
    const length = this.length(token);
    this.at = at;
    this.values(1, 0);
    if (length > this.budget.patterns) throw exceeded('has RegExps that would take too long to build');
    return this.bytes.toString('utf8', this.at - length, this.at);
  }

  private enter(length: number, depth: number, weight: number): void {
    if (length > this.end - this.at) throw endsEarly();
    if (depth > this.budget.depth) throw exceeded(`is nested more than ${this.budget.depth} deep`);
    if (length > MAX_ARRAY_LENGTH) throw exceeded(`has more than ${MAX_ARRAY_LENGTH} elements in a row`);
    this.weigh(weight + length * Weight.Slot);
  }

  private standIn(at: number, role: Role, weight: number): void {
    this.weigh(weight + Weight.StandIn);
    this.places.push(placeOf(at, role));
  }

  private weigh(weight: number): void {
    this.memory += weight;
    if (this.memory > this.budget.memory) throw exceeded(`would take more than ${this.budget.memory} bytes of memory`);
  }
}

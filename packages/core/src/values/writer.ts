import { Extension, HOLE, LONE_SURROGATE, MAX_HEADER_SIZE, put32, putHeader, putRecord, Token } from './format.js';
import { isOfOrdinaryClass, Kind, kindOf } from './kinds.js';
import { MAX_DEPTH } from './limits.js';
import { Output } from './output.js';
import { Refusal } from './refusal.js';
import { ownShapes, type Shapes } from './shapes.js';
import { writeBigInt, writeBinary, writeBuffer, writeMark, writeNumber, writeTime } from './write-leaves.js';

/** Few values are deeper, so only from here on is each object checked for a cycle. */
const WATCHED_DEPTH = 16;
const SHORT_TEXT = 32;
const CHANGED = 'it changed while it was read';

type Properties = Record<string, unknown>;

/** Checks and writes a value in one walk. */
export class Writer extends Output {
  /** Whether the value has a record, and so needs its table. */
  hasRecords = false;
  /** Whether a foreign peer can read the value as it is, records aside. */
  isStandard = true;
  private root: unknown;
  private shapes: Shapes | null = null;
  private isShaped = false;
  private readonly ancestors: object[] = [];

  /** Throws `MISUSE` with a path that begins with `name`. */
  write(value: unknown, shapes: Shapes | null, name: string, mayStay = false): void {
    this.root = value;
    this.shapes = shapes;
    this.isShaped = shapes !== null;
    this.hasRecords = false;
    this.isStandard = true;
    try {
      this.run(mayStay);
    } catch (thrown) {
      throw Refusal.of(thrown).toError(name);
    } finally {
      this.root = this.shapes = null;
      if (this.ancestors.length > 0) this.ancestors.length = 0;
    }
  }

  protected fill(): void {
    this.value(this.root, 0);
  }

  private value(value: unknown, depth: number): void {
    if (typeof value === 'string') this.string(value);
    else if (typeof value === 'number') writeNumber(this, value, this.isShaped);
    else if (typeof value === 'boolean') this.byte(value ? Token.True : Token.False);
    else if (value === null) this.byte(Token.Nil);
    else if (typeof value === 'object') this.object(value, depth + 1);
    else if (value === undefined) this.mark(Extension.Undefined, 0);
    else if (typeof value === 'bigint') writeBigInt(this, value);
    else throw new Refusal(`it is a ${typeof value}`);
  }

  private string(value: string): void {
    const { length } = value;
    if (length < SHORT_TEXT && this.shortAscii(value)) return;
    const before = this.at - this.start;
    this.primitive(value);
    if (this.at - this.start - before !== length + headerSize(length)) this.checkText(value, this.start + before);
  }

  /** Most strings are short and ASCII, and are then written sooner than msgpackr can be asked and its work checked. */
  private shortAscii(text: string): boolean {
    const { length } = text;
    const bytes = this.reserve(1 + length);
    const start = this.at + 1;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code > 0x7f) return false;
      bytes[start + i] = code;
    }
    bytes[this.at] = Token.FixString | length;
    this.at = start + length;
    return true;
  }

  /** Half of a surrogate pair was written as U+FFFD, whose first byte is quicker to look for in a long text. */
  private checkText(text: string, start: number): void {
    if (text.length > SHORT_TEXT && !this.bytes.subarray(start, this.at).includes(0xef)) return;
    if (LONE_SURROGATE.test(text)) throw new Refusal('its text has half of a surrogate pair');
  }

  private object(value: object, depth: number): void {
    if (depth >= WATCHED_DEPTH) this.watch(value, depth);
    const type = value.constructor;
    if (type === Array && Array.isArray(value)) {
      this.array(value, depth);
      return;
    }
    if (type === Object || (type !== Date && isOfOrdinaryClass(value))) {
      const keys = Object.keys(value);
      // With no keys it may be hiding its data, as an iterator does.
      if (keys.length > 0 || Object.getPrototypeOf(value) === Object.prototype) {
        this.properties(value, keys, depth);
        return;
      }
    }
    this.instance(value, depth, true);
  }

  private watch(value: object, depth: number): void {
    this.ancestors.length = depth - WATCHED_DEPTH;
    if (this.ancestors.includes(value)) throw new Refusal('it contains itself');
    if (depth > MAX_DEPTH) throw new Refusal(`it is nested more than ${MAX_DEPTH} deep`);
    this.ancestors.push(value);
  }

  private instance(value: object, depth: number, useToJson: boolean): void {
    const kind = kindOf(value, useToJson);
    if (kind === Kind.Date) this.date(value as Date);
    else if (kind === Kind.Properties) this.properties(value, Object.keys(value), depth);
    else if (kind === Kind.Binary) this.binary(value as ArrayBuffer);
    else if (kind === Kind.Array) this.array(value as unknown[], depth);
    else if (kind === Kind.Map) this.map(value as Map<unknown, unknown>, depth);
    else if (kind === Kind.Set) this.tagged(Extension.Set, [...(value as Set<unknown>)], depth);
    else if (kind === Kind.RegExp)
      this.tagged(Extension.RegExp, [(value as RegExp).source, (value as RegExp).flags], depth);
    else if (kind === Kind.Error) this.error(value as Error, depth);
    else {
      const json = (value as { toJSON(): unknown }).toJSON();
      if (json === value) this.instance(value, depth, false);
      else this.value(json, depth);
    }
  }

  private properties(object: object, keys: readonly string[], depth: number): void {
    const shapes = this.shapes ?? ownShapes();
    const shape = shapes.numberOf(keys);
    const isRecord = shape > 0 && this.isShaped;
    const bytes = this.reserve(MAX_HEADER_SIZE);
    this.at = isRecord ? putRecord(bytes, this.at, shape) : putHeader(bytes, this.at, Token.FixMap, keys.length);
    this.hasRecords ||= isRecord;
    // Those two headers together would mark a Map.
    if (keys.length > 0xffff && Buffer.byteLength(keys[0]) > 0xffff) throw new Refusal('its first key is too long');
    const packedKeys = isRecord ? null : shapes.get(shape)?.packedKeys;
    let i = 0;
    try {
      // Only in a for-in loop does the engine read a property without looking it up. Own keys come first.
      if (shape > 0) {
        for (const key in object) {
          if (i === keys.length || key !== keys[i]) break;
          if (packedKeys) this.append(packedKeys[i]);
          this.value((object as Properties)[key], depth);
          i++;
        }
      }
      for (; i < keys.length; i++) {
        if (!isRecord) this.string(keys[i]);
        this.value((object as Properties)[keys[i]], depth);
      }
    } catch (thrown) {
      throw Refusal.of(thrown).at(object, keys[i]);
    }
  }

  private array(array: readonly unknown[], depth: number): void {
    const { length } = array;
    this.header(Token.FixArray, length);
    let i = 0;
    try {
      for (; i < length; i++) {
        const element = array[i];
        // Passed on, a number from an array of numbers would have to be boxed.
        if (typeof element === 'number') writeNumber(this, element, this.isShaped);
        else if (element === undefined && !(i in array)) this.mark(Extension.Undefined, HOLE);
        else this.value(element, depth);
      }
    } catch (thrown) {
      throw Refusal.of(thrown).at(array, i);
    }
  }

  /** The longest headers, for the map and a first key that is a string, tell it from an object. */
  private map(map: Map<unknown, unknown>, depth: number): void {
    const { size } = map;
    this.longHeader(Token.Map32, size);
    let index = 0;
    for (const [key, value] of map) {
      if (index === size) throw new Refusal(CHANGED);
      try {
        if (index === 0 && typeof key === 'string' && !LONE_SURROGATE.test(key)) {
          const text = Buffer.from(key);
          this.longHeader(Token.String32, text.length);
          this.append(text);
        } else this.value(key, depth);
      } catch (thrown) {
        throw Refusal.of(thrown).after(map, `.keys()[${index}]`);
      }
      try {
        this.value(value, depth);
      } catch (thrown) {
        throw Refusal.of(thrown).atEntry(map, key, index);
      }
      index++;
    }
    if (index !== size) throw new Refusal(CHANGED);
  }

  private error(error: Error, depth: number): void {
    const own: Properties = { ...error };
    const isAggregate = error instanceof AggregateError || error.name === 'AggregateError';
    const fields: Properties = { name: String(error.name), message: String(error.message), cause: error.cause };
    const hasOwn = Object.keys(own).length > 0;
    if (isAggregate || hasOwn) fields.errors = isAggregate ? (error as AggregateError).errors : undefined;
    // What has a field of its own is not sent twice: its key only says that it is enumerable.
    if ('cause' in own) own.cause = undefined;
    if (isAggregate && 'errors' in own) own.errors = undefined;

    this.mark(Extension.Error, 0);
    this.header(Token.FixArray, Object.keys(fields).length + Number(hasOwn));
    for (const [key, field] of Object.entries(fields)) {
      try {
        this.value(field, depth);
      } catch (thrown) {
        throw Refusal.of(thrown).at(error, key);
      }
    }
    if (hasOwn) this.value(own, depth);
  }

  private date(date: Date): void {
    const time = date.getTime();
    if (Number.isNaN(time)) this.mark(Extension.Timestamp, 0xff);
    else writeTime(this, time);
  }

  private binary(value: ArrayBuffer | ArrayBufferView): void {
    if (Buffer.isBuffer(value)) writeBuffer(this, value);
    else {
      this.isStandard = false;
      writeBinary(this, value);
    }
  }

  private tagged(tag: Extension, elements: readonly unknown[], depth: number): void {
    this.mark(tag, 0);
    this.array(elements, depth);
  }

  private mark(extension: Extension, data: number): void {
    this.isStandard = false;
    writeMark(this, extension, data);
  }

  private header(kind: Token.FixArray, count: number): void {
    const bytes = this.reserve(MAX_HEADER_SIZE);
    this.at = putHeader(bytes, this.at, kind, count);
  }

  private longHeader(token: Token, length: number): void {
    const bytes = this.reserve(MAX_HEADER_SIZE);
    this.at = put32(bytes, this.at, token, length);
  }
}

function headerSize(stringSize: number): number {
  return stringSize < 0x20 ? 1 : stringSize < 0x100 ? 2 : stringSize < 0x10000 ? 3 : 5;
}

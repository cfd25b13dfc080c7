export { ItemConverter, type ItemForm, ItemPacker, ItemUnpacker, NO_ITEM } from './items.js';
export { fitValuesToHeap } from './limits.js';
export { type Dialect, Packed, pack, type Reader } from './packed.js';
export { MAX_SHAPE_KEYS, MAX_SHAPE_SIZE, MAX_SHAPES, Shapes } from './shapes.js';
export { unpack, unpackCredentials } from './unpack.js';
export type { Unsendable } from './unsendable.js';

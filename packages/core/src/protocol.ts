// By path rather than by name: the path holds in the workspace and inside the tarball alike.
import spec = require('../../../protocol-spec/dist/index.js');

export type * from '../../../protocol-spec/dist/index.js';

// These compile to plain properties. `export *` would put two getters, which V8 cannot inline, on the hot path.
export import Accumulator = spec.Accumulator;
export import BYTE_BUDGET = spec.BYTE_BUDGET;
export import createFrameDecoder = spec.createFrameDecoder;
export import Decoder = spec.Decoder;
export import EARLY_BYTES = spec.EARLY_BYTES;
export import EMPTY = spec.EMPTY;
export import Encoder = spec.Encoder;
export import extensionSize = spec.extensionSize;
export import FastReply = spec.FastReply;
export import headSize = spec.headSize;
export import MAX_BODY_SIZE = spec.MAX_BODY_SIZE;
export import MAX_CHANNELS = spec.MAX_CHANNELS;
export import MAX_COPIED = spec.MAX_COPIED;
export import MAX_EXTENSION_SIZE = spec.MAX_EXTENSION_SIZE;
export import MAX_FAST_REPLY = spec.MAX_FAST_REPLY;
export import MAX_METADATA_PAIRS = spec.MAX_METADATA_PAIRS;
export import MAX_NAME_SIZE = spec.MAX_NAME_SIZE;
export import MAX_OPEN_WEIGHT = spec.MAX_OPEN_WEIGHT;
export import MESSAGE_BUDGET = spec.MESSAGE_BUDGET;
export import NO_FILES = spec.NO_FILES;
export import Noise = spec.Noise;
export import Part = spec.Part;
export import partName = spec.partName;
export import ProtocolError = spec.ProtocolError;
export import recycle = spec.recycle;
export import Uuid = spec.Uuid;
export import weighHead = spec.weighHead;

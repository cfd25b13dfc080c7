import crypto from 'node:crypto';
import { Random } from '../random.js';

// The core draws the keys of its hash tables as it loads, and they decide the order in which calls fail.
const random = new Random(1);
crypto.randomFillSync = (view) => random.fill(view as NodeJS.ArrayBufferView) as typeof view;

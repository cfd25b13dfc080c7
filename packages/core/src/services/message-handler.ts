import { BaseHandler } from '../message/base-handler.js';

/** A chain of steps that is itself a listener: `connection.on('message', handler)`. Steps run in order, sync or async. */
export class MessageHandler extends BaseHandler {}

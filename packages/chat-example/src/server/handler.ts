import { FastReply, MessageHandler, RemoteError } from 'sockety';
import { Action, MAX_LINE_LENGTH } from '../protocol.js';
import type { Room } from './room.js';
import type { Shelf } from './shelf.js';

/** All that a client can ask for. A thrown RemoteError reaches the client whole; any other error does not. */
export function createHandler(room: Room, shelf: Shelf): MessageHandler {
  return new MessageHandler()
    .rpc(Action.Join, (name, { connection }) => room.join(connection, name))
    .use(({ connection }) => {
      // This throws for a client that has not joined, which guards every step below.
      room.nameOf(connection);
    })
    .topics(room.topics)
    .rpc(Action.Users, () => room.names)
    .rpc(Action.Rename, (name, { connection }) => room.rename(connection, name))
    .rpc(Action.Say, (text, { connection }) => {
      if (typeof text !== 'string' || text.length > MAX_LINE_LENGTH) {
        throw new RemoteError('BAD_LINE', `A line is text of up to ${MAX_LINE_LENGTH} characters`);
      }
      room.tell({ kind: 'said', name: room.nameOf(connection), text });
    })
    .action(Action.Upload, async (message) => {
      const [file] = message.files();
      if (file === undefined) return FastReply.BadRequest;
      const id = await shelf.put(file);
      const name = room.nameOf(message.connection);
      room.tell({ kind: 'shared', name, id, file: file.name, size: file.size });
      return FastReply.Accept;
    })
    .action(Action.Download, async (message) => {
      message.respond({ files: [shelf.get(await message.msgpack<string>())] });
    });
}

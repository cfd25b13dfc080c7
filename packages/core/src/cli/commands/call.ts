import { toJson } from '../../http/json.js';
import { FastReply, fastReplyError, invoke, type Response } from '../../index.js';
import { CLIENT_HELP, CODEC_HELP, parseCodec, withConnection } from '../client.js';
import { defineCommand } from '../command.js';
import { ENDPOINT_OPTIONS, readEndpoint } from '../endpoint.js';
import { fastReplyName } from '../frames.js';
import { readJson } from '../json.js';
import { print } from '../terminal.js';

/** A response with files or a stream of bytes. Bytes are JSON too, in base64, so that none reaches a terminal. */
async function printParts(response: Response, stop: AbortSignal): Promise<void> {
  const files = response.files();
  await print([toJson({ data: await response.dataBuffer(), files: files.map(({ name, size }) => ({ name, size })) })]);
  for (const file of files) file.destroy();
  for await (const chunk of response.stream ?? []) await print([toJson(chunk)], stop);
}

export const call = defineCommand({
  summary: 'Call an action, and print its reply as JSON',
  usage: 'call <address> <action> [json | @file | -] [options]',
  help: `${CODEC_HELP}\n${CLIENT_HELP}`,
  arity: [2, 3],
  options: { ...ENDPOINT_OPTIONS, codec: { type: 'string' } },
  async run([address, action, json], values, stop) {
    const endpoint = readEndpoint(address, values);
    const codec = parseCodec(values.codec);
    const input = json === undefined ? undefined : await readJson(json, stop);
    await withConnection(endpoint, stop, async (connection, options) => {
      const outcome = await invoke(connection, action, input, { ...options, codec });
      switch (outcome.kind) {
        case 'value':
          return print(toJson(outcome.value, process.stdout.isTTY ? 2 : 0).split('\n'), stop);
        case 'items':
          for await (const item of outcome.items) await print([toJson(item)], stop);
          return;
        case 'parts':
          return printParts(outcome.response, stop);
        case 'code': {
          const { code } = outcome;
          await print([fastReplyName(code)], stop);
          if (code !== FastReply.Accept && code in FastReply) throw fastReplyError(code, action);
        }
      }
    });
  },
});

import { createPool, FileTransfer } from 'sockety';
import { Action, MAX_LINE_LENGTH, SOCKET_PATH } from '../protocol.js';
import { Seat } from '../seat.js';
import { messageOf } from '../text.js';
import { fetchFile, type OnProgress, sendFile } from '../transfers.js';
import { element, Log } from './log.js';

/** How long the browser gets to begin saving a file, before its memory is let go. */
const SAVE_TIME = 60_000;

const byId = <Found = HTMLElement>(id: string): Found => document.getElementById(id) as Found;
const [nameField, lineField, fileField] = ['name', 'line', 'file'].map(byId<HTMLInputElement>);
const progress = byId<HTMLProgressElement>('progress');

const pool = createPool(SOCKET_PATH);
const log = new Log(byId('log'), ({ id, file }) => transfer((onProgress) => save(id, file, onProgress)));
const seat = new Seat(pool, new URLSearchParams(location.search).get('name') ?? 'guest', {
  onEvent: (event, own) => log.show(event, seat.name, own),
  onNotice: (text) => log.note(text),
  onChange: showSeat,
});

function showSeat(): void {
  const { joined, name, others } = seat;
  Object.assign(byId('status'), { textContent: joined ? 'Online' : 'Reconnecting', className: joined ? 'online' : '' });
  byId('people').replaceChildren(...[`${name} (you)`, ...others].map((each) => element('li', '', each)));
  if (document.activeElement !== nameField) nameField.value = name;
}

/** Shows a failure, and lets the chat go on. */
function attempt(work: Promise<unknown>): Promise<unknown> {
  return work.catch((error: unknown) => log.note(messageOf(error), 'error'));
}

async function transfer(work: (onProgress: OnProgress) => Promise<void>): Promise<void> {
  if (!progress.hidden) return log.note('One file at a time: wait for the one under way', 'error');
  progress.hidden = false;
  await attempt(
    work((percent) => {
      progress.value = percent;
    }),
  );
  progress.hidden = true;
}

async function save(id: string, name: string, onProgress: OnProgress): Promise<void> {
  const blob = await fetchFile(pool, id, (file) => file.blob(), onProgress);
  // With this type, the browser never opens someone's file as a page of this origin.
  const href = URL.createObjectURL(new Blob([blob], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVE_TIME);
}

lineField.maxLength = MAX_LINE_LENGTH;
lineField.focus();
byId('composer').onsubmit = (event) => {
  event.preventDefault();
  const line = lineField.value.trim();
  lineField.value = '';
  if (line !== '') void attempt(pool.call(Action.Say, line));
};
nameField.onchange = () => {
  lineField.focus();
  void attempt(pool.call(Action.Rename, nameField.value.trim())).then(showSeat);
};
byId('attach').onclick = () => fileField.click();
fileField.onchange = () => {
  const file = fileField.files?.[0];
  if (file !== undefined) void transfer(async (onProgress) => sendFile(pool, FileTransfer.blob(file), onProgress));
  // So that choosing the same file again is a change too.
  fileField.value = '';
};
void attempt(seat.take());

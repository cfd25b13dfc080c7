import type { RoomEvent } from '../protocol.js';
import { describePresence, findMentions, formatSize, printable } from '../text.js';

const MAX_ENTRIES = 1000;
/** Within this many pixels of the end, the reader is taken to be following. */
const NEAR_END = 40;

type Shared = Extract<RoomEvent, { kind: 'shared' }>;

/** Strings become text nodes, so nothing that anyone writes is ever read as HTML. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.map((child) => (typeof child === 'string' ? printable(child) : child)));
  return made;
}

/** The list of what has happened in the room. */
export class Log {
  constructor(
    private readonly list: HTMLElement,
    private readonly onSave: (file: Shared) => void,
  ) {}

  note(text: string, kind: 'notice' | 'error' = 'notice'): void {
    this.add(element('div', kind, text), kind === 'error');
  }

  show(event: RoomEvent, me: string, own: boolean): void {
    if (event.kind !== 'said' && event.kind !== 'shared') {
      this.note(describePresence(event, own));
      return;
    }
    const content =
      event.kind === 'said'
        ? findMentions(event.text, me).map(([kind, text]) => element('span', kind, text))
        : this.offer(event);
    this.add(element('div', own ? 'bubble own' : 'bubble', element('span', 'author', event.name), ...content), own);
  }

  private offer(shared: Shared): (Node | string)[] {
    const button = element('button', 'save', 'Save');
    button.onclick = () => this.onSave(shared);
    return [element('strong', '', shared.file), ` ${formatSize(shared.size)}`, button];
  }

  private add(entry: HTMLElement, reveal: boolean): void {
    const { list } = this;
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END;
    list.append(entry);
    if (list.childElementCount > MAX_ENTRIES) list.firstElementChild?.remove();
    if (following || reveal) list.scrollTop = list.scrollHeight;
  }
}

export interface AbortWatcher {
  onAbort(reason: unknown): void;
}

// A signal may be shared by any number of calls. They share one listener, which leaves with the last of them.
const watchers = new WeakMap<AbortSignal, Set<AbortWatcher>>();

function notify(event: Event): void {
  const signal = event.target as AbortSignal;
  for (const watcher of watchers.get(signal) ?? []) watcher.onAbort(signal.reason);
}

export function watchAbort(signal: AbortSignal, watcher: AbortWatcher): void {
  const others = watchers.get(signal);
  if (others !== undefined) {
    others.add(watcher);
    return;
  }
  watchers.set(signal, new Set([watcher]));
  signal.addEventListener('abort', notify);
}

export function unwatchAbort(signal: AbortSignal, watcher: AbortWatcher): void {
  const all = watchers.get(signal);
  if (!all?.delete(watcher) || all.size > 0) return;
  watchers.delete(signal);
  signal.removeEventListener('abort', notify);
}

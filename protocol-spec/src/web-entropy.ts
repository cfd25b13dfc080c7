export function fillRandom(words: Int32Array<ArrayBuffer>): void {
  crypto.getRandomValues(words);
}

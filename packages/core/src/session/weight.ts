/** What the objects behind one waiting message, reply, file or metadata pair are taken to cost, in bytes. */
export const RECORD_WEIGHT = 256;

import { Packr } from 'msgpackr';

const WORDS = 'amber birch cedar delta ember fjord grove heath inlet jasper kelp larch moss north oak pine'.split(' ');
const LARGEST_PAGE = 50;

export type Account = ReturnType<typeof createAccount>;

/** A row such as an API returns: numbers, short texts, a null, a list and a nested object. */
function createAccount(index: number) {
  const word = (offset: number): string => WORDS[(index * 5 + offset) % WORDS.length];
  return {
    id: 500_000 + index,
    name: `${word(0)} ${word(1)}`,
    email: `${word(0)}.${index}@example.com`,
    verified: index % 4 > 0,
    balance: index * 12.75,
    updatedAt: 1_750_000_000_000 + index * 3_600_000,
    groups: [word(2), word(7)],
    parentId: index % 3 > 0 ? 500_000 + (index >> 1) : null,
    address: { street: `${index} ${word(3)} road`, city: word(4), postcode: `${20_000 + index}`, country: 'GB' },
  };
}

const accounts = Array.from({ length: LARGEST_PAGE }, (_, index) => createAccount(index));

/** What every server answers when it is asked for a page. */
export function pageOf(size: number): Account[] {
  return accounts.slice(0, size);
}

export function isPageOf(page: Account[], size: number): boolean {
  return page.length === size && page[size - 1].address.street === accounts[size - 1].address.street;
}

/** msgpackr at its fastest: both ends know the keys of a row beforehand, as they would from a schema. */
export const knownRecords = new Packr({ structures: [Object.keys(accounts[0]), Object.keys(accounts[0].address)] });

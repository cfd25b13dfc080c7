import { defineService, Method } from 'sockety';

export interface Row {
  id: number;
  name: string;
}

export const rows = defineService('rows', {
  add: Method.unary<[number, number], number>(),
  rename: Method.duplex<Row, Row>(),
});

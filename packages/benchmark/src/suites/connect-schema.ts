// The protobuf schema of the connect-es suite, described at run time so that no code has to be generated.
import { create, createFileRegistry, type DescService, type MessageInitShape } from '@bufbuild/protobuf';
import {
  type DescriptorProtoSchema,
  FileDescriptorSetSchema,
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
} from '@bufbuild/protobuf/wkt';

/** A scalar, or the name of a message. In brackets, it is repeated. */
type Field = Type | string | [Type | string];

function message(name: string, fields: Record<string, Field>): MessageInitShape<typeof DescriptorProtoSchema> {
  const field = Object.entries(fields).map(([fieldName, given], index) => {
    const [label, type] = Array.isArray(given) ? [Label.REPEATED, given[0]] : [Label.OPTIONAL, given];
    const kind = typeof type === 'string' ? { type: Type.MESSAGE, typeName: `.${type}` } : { type };
    return { name: fieldName, jsonName: fieldName, number: index + 1, label, ...kind };
  });
  return { name, field };
}

const { BOOL, DOUBLE, INT32, STRING } = Type;

const messageType = [
  message('Order', { id: INT32, price: DOUBLE, quantity: INT32, customer: STRING, sku: STRING, tags: [STRING] }),
  message('Receipt', { id: INT32, ok: BOOL, total: DOUBLE, customer: STRING }),
  message('Address', { street: STRING, city: STRING, postcode: STRING, country: STRING }),
  message('Account', {
    id: INT32,
    name: STRING,
    email: STRING,
    verified: BOOL,
    balance: DOUBLE,
    updatedAt: DOUBLE,
    groups: [STRING],
    parentId: INT32,
    address: 'Address',
  }),
  message('PageRequest', { size: INT32 }),
  message('Page', { rows: ['Account'] }),
];

const method = [
  { name: 'Checkout', inputType: '.Order', outputType: '.Receipt' },
  { name: 'Page', inputType: '.PageRequest', outputType: '.Page' },
];

const file = { name: 'shop.proto', syntax: 'proto3', messageType, service: [{ name: 'Shop', method }] };

export const Shop = createFileRegistry(create(FileDescriptorSetSchema, { file: [file] })).getService(
  'Shop',
) as DescService;

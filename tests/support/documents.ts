import { usedColumns } from '~/engine/model/column-uses';
import { mappingSchema } from '~/engine/model/mapping';
import { ontologySchema } from '~/engine/model/ontology';

export const csv = (...lines) => `${lines.join('\n')}\n`;

/** `reading('id', { job: 'title' })` maps id to the column id, and job to the column title. */
export const reading = (...parts) =>
  Object.fromEntries(
    parts
      .flatMap((part) => (typeof part === 'string' ? [[part, part]] : Object.entries(part)))
      .map(([name, column]) => [name, { column }]),
  );

export const typed = (types) =>
  Object.entries(types).map(([name, type]) => (typeof type === 'string' ? { name, type } : { name, ...type }));

export const PEOPLE = ontologySchema.parse({
  entities: [
    {
      name: 'Person',
      key: ['id'],
      properties: typed({ id: 'text', name: 'text', job: 'text', pay: 'number', born: 'date' }),
    },
    { name: 'Team', key: ['code'], properties: typed({ code: 'text', name: 'text' }) },
  ],
  relationships: [
    { name: 'IN', from: 'Person', to: 'Team', cardinality: 'one', properties: typed({ share: 'number' }) },
    { name: 'HELPS', from: 'Person', to: 'Team', cardinality: 'many', properties: typed({ share: 'number' }) },
    { name: 'REPORTS_TO', from: 'Person', to: 'Person', cardinality: 'one' },
  ],
  events: [
    { name: 'Hire', subject: 'Person', kind: 'conception', properties: typed({ reason: 'text' }) },
    { name: 'Exit', subject: 'Person', kind: 'termination', properties: typed({ reason: 'text' }) },
    { name: 'Award', subject: 'Person', properties: typed({ reason: 'text' }) },
  ],
});

export const person = (...parts) => ({ id: 'person', entity: 'Person', properties: reading('id', ...parts) });
export const team = (more = {}) => ({ id: 'team', entity: 'Team', properties: reading({ code: 'team' }), ...more });
export const boss = (...parts) => ({
  id: 'boss',
  entity: 'Person',
  action: 'match',
  properties: reading({ id: 'boss' }, ...parts),
});
export const link = (relationship, to = 'team', ...parts) => ({
  relationship,
  from: 'person',
  to,
  properties: reading(...parts),
});

export const happening = (event, ...parts) => ({ event, subject: 'person', properties: reading(...parts) });

/** A mapping that lists the columns that it uses, and any `extra` ones. */
export function mappingOf(name, { extra = [], ...parts }) {
  const mapping = mappingSchema.parse({ name, source: name, ...parts });
  return { ...mapping, columns: [...new Set([...usedColumns(mapping), ...extra])].map((column) => ({ name: column })) };
}

/** A person whose properties are these formulas. */
export const computing = (formulas, ...parts) => ({
  ...person(),
  properties: {
    ...reading('id', ...parts),
    ...Object.fromEntries(Object.entries(formulas).map(([name, formula]) => [name, { formula }])),
  },
});

/** A lookup of a title and a pay by `code`. */
export const levels = (more = {}) => ({
  type: 'lookup',
  fileType: 'static-map',
  lookup: {
    key: { column: 'code' },
    properties: { title: { column: 'title' }, pay: { column: 'pay', type: 'number' } },
  },
  ...more,
});

export const LEVELS = csv('code,title,pay', 'L1,Cook,10', 'L2,Chef,20');

export const fillPay = (more = {}) => ({
  name: 'Pay',
  entity: 'Person',
  kind: 'augment',
  lookup: 'levels',
  key: 'job',
  set: { pay: 'pay' },
  ...more,
});

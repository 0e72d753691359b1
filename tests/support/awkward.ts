// A small graph whose names and values would break a careless writer.
import { ontologySchema } from '~/engine/model/ontology';
import { reading, typed } from './documents';

export const THING = 'Th`ing\\u0060 "<&>"';
export const NOTE = 'no:te (x) `$y`';
export const KNOWS = 'KNOWS; --';

export const TEXTS = [
  'plain',
  'a "quote", a \\ and a \\n',
  'two\nlines\r\nand a\ttab',
  '\\.',
  '=1+1',
  "'}) DETACH DELETE it //",
  '<b>&amp;</b> ]]>',
  'naïve 日本 😀 \u2028 end',
  '^^||',
];

export const AWKWARD = ontologySchema.parse({
  entities: [
    {
      name: THING,
      key: ['id'],
      properties: typed({
        id: 'text',
        [NOTE]: 'text',
        xmin: 'number',
        day: 'date',
        seen: 'datetime',
        ok: 'boolean',
        tags: 'list',
      }),
    },
  ],
  relationships: [{ name: KNOWS, from: THING, to: THING, cardinality: 'many', properties: typed({ why: 'text' }) }],
  events: [{ name: 'Met', subject: THING, properties: typed({ what: 'text' }) }],
});

/** Each thing's key and note are one of the texts, and it knows the first. */
export const AWKWARD_FILE = TEXTS.map((text, index) =>
  JSON.stringify({
    id: text,
    note: text,
    n: index + 0.1,
    day: '2024-02-29',
    seen: '2024-03-01T12:30:45.5Z',
    ok: 'yes',
    tags: JSON.stringify([text, 'a;b']),
    friend: TEXTS[0],
  }),
).join('\n');

export const AWKWARD_MAPPING = {
  eventDate: { column: 'day' },
  nodes: [
    {
      id: 'thing',
      entity: THING,
      properties: reading('id', { [NOTE]: 'note', xmin: 'n' }, 'day', 'seen', 'ok', 'tags'),
    },
    { id: 'friend', entity: THING, action: 'match', properties: reading({ id: 'friend' }) },
  ],
  relations: [{ relationship: KNOWS, from: 'thing', to: 'friend', properties: reading({ why: 'note' }) }],
  events: [{ event: 'Met', subject: 'thing', properties: reading({ what: 'note' }) }],
  vault: { hubs: [{ node: 'thing' }], satellites: [{ name: 'all', parent: 'thing', columns: ['note'] }] },
};

// What the two engines could disagree on. `testEngine` repeats each load on Trino, and expects the same rows.
import { expect, test } from 'vitest';
import { ontologySchema } from '~/engine/model/ontology';
import { csv, person, reading, typed } from '../support/documents';
import { testEngine } from '../support/engine';

const { load } = await testEngine();

const thingsWith = (types) =>
  ontologySchema.parse({ entities: [{ name: 'Thing', key: ['id'], properties: typed({ id: 'text', ...types }) }] });
const thing = (...names) => ({ id: 'thing', entity: 'Thing', properties: reading('id', ...names) });
const dayAfter = (days) => new Date(Date.UTC(1990, 0, 1 + days)).toISOString().slice(0, 10);

test('old dates, microseconds, lists, odd names and letters, and a number as a lookup’s key', async () => {
  const types = {
    born: 'date',
    seen: 'datetime',
    tags: 'list',
    size: 'number',
    'Order "by", 1': 'text',
    İl: 'text',
    sıra: 'text',
    sira: 'text',
  };
  const names = ['born', 'seen', 'tags', 'size'];
  const header = `id,${names}`;
  const { current, vault } = await load(
    {
      things: [
        {
          nodes: [thing(...names)],
          vault: {
            hubs: [{ node: 'thing' }],
            satellites: [{ name: 'own', parent: 'thing', columns: names }],
          },
        },
        {
          '2024-01-01.csv': csv(header, 'straße,1066-10-14,1500-03-01 01:02:03.000004,a;b,1', "it's\\😀,,,[],2.5"),
          '2024-02-01.csv': csv(
            header,
            'STRAẞE,9999-12-31,2024-03-31 02:30:00.999999,,1e21',
            'straße,1066-10-14,,a;c,1',
          ),
        },
      ],
      sizes: [
        {
          type: 'lookup',
          fileType: 'static-map',
          lookup: { key: { column: 'size' }, properties: { word: { column: 'word' } } },
        },
        { '2024-01-01.csv': csv('size,word', '1,one', '2.5,more') },
      ],
    },
    thingsWith(types),
    {
      'project.json': { vault: { upperCaseKeys: true } },
      'rules.json': [
        {
          name: 'Words',
          entity: 'Thing',
          kind: 'augment',
          lookup: 'sizes',
          key: 'size',
          set: { 'Order "by", 1': 'word' },
        },
      ],
    },
  );
  expect(current('Thing').straße).toEqual({
    id: 'straße',
    born: '1066-10-14',
    tags: ['a', 'c'],
    size: 1,
    'Order "by", 1': 'one',
  });
  expect(
    vault('hub_thing')
      .flatMap(({ id }) => id ?? [])
      .sort(),
  ).toEqual(["it's\\😀", 'straße']);
});

test('a match that ignores case, between steps that are shared', async () => {
  const found = { id: 'person', entity: 'Person', action: 'match', match: { property: 'name', rule: 'ignore-case' } };
  const { current } = await load({
    hr: [{ nodes: [person('name')] }, { '2024-01-01.csv': csv('id,name', 'A,Straße') }],
    jobs: [
      { nodes: [{ ...found, properties: reading('name', 'job') }] },
      { '2024-01-01.csv': csv('name,job', 'STRAẞE,Cook') },
    ],
  });
  expect(current('Person').A.job).toBe('Cook');
});

test('a table of 300 columns', async () => {
  const names = Array.from({ length: 300 }, (_, index) => `p${index}`);
  const file = (columns, value) => csv(`id,${columns}`, `A,${columns.map(() => value)}`);
  const vault = { hubs: [{ node: 'thing' }], satellites: [{ name: 'all', parent: 'thing', columns: names }] };
  const { history } = await load(
    {
      all: [{ nodes: [thing(...names)], vault }, { '2024-01-01.csv': file(names, 'x') }],
      some: [{ nodes: [thing('p299')] }, { '2024-02-01.csv': file(['p299'], 'y') }],
    },
    thingsWith(Object.fromEntries(names.map((name) => [name, 'text']))),
  );
  expect(history('A', 'p299')).toEqual(['2024-01-01..2024-02-01 x', '2024-02-01.. y']);
});

test('more batches than Trino takes in one query, of one mapping and of many', async () => {
  const feed = (first, count) => [
    { nodes: [person('job')] },
    Object.fromEntries(
      Array.from({ length: count }, (_, day) => [
        `${dayAfter(first + day)}.csv`,
        csv('id,job', `A,${(first + day) >> 6}`),
      ]),
    ),
  ];
  const many = Array.from({ length: 13 }, (_, index) => [`hr${index}`, feed(index * 11, 11)]);
  const { history } = await load({ ...Object.fromEntries(many), long: feed(143, 20) });
  expect(history('A', 'job')).toHaveLength(3);
});

test('a range over more than 10,000 dates of its subject', async () => {
  const days = Array.from({ length: 17_000 }, (_, day) => `A,${dayAfter(2 * day + 1)},${dayAfter(2 * day + 1)},short`);
  const mapping = {
    fileType: 'validity-range',
    eventDate: { column: 'at' },
    validUntil: { column: 'until' },
    nodes: [person('job')],
  };
  const { history } = await load({
    hr: [mapping, { '2024-01-01.csv': csv('id,at,until,job', 'A,1990-01-01,,long', ...days) }],
  });
  expect(history('A', 'job')).toHaveLength(34_001);
});

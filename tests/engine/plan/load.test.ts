import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nodeAt } from '~/engine/query/graph';
import { boss, csv, link, mappingOf, PEOPLE, person, reading, team, typed } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, load, project, publish } = await testEngine();

test('each row is accounted for, and each bad cell has its row and column', async () => {
  const graph = await load({
    hr: [
      {
        nodes: [person('pay'), team({ properties: reading({ code: 'team', name: 'label' }) }), boss()],
        relations: [link('REPORTS_TO', 'boss')],
      },
      {
        'a.csv': csv(
          'id,pay,team,label,boss',
          'A,lots,,,',
          ',1,T,,',
          '',
          'B,2,,Sales,Z',
          'C,3,T,,A,extra',
          'D,N/A,T,,A',
        ),
      },
    ],
  });
  expect(graph.rejects).toEqual([
    '2 bad_value pay',
    '3 missing_key id',
    '5 unmatched boss',
    '5 missing_key team',
    '6 malformed_row',
  ]);
  expect(graph.current('Person')).toEqual({ A: { id: 'A' }, B: { id: 'B', pay: 2 }, D: { id: 'D' } });
  expect(graph.report.files).toMatchObject([{ rows: 5, loaded: 3, rejected: 2, overridden: 0, rejects: 5 }]);
});

test('a required property is reported when blank, and the node loads', async () => {
  const ontology = {
    entities: [
      { name: 'Person', key: ['id'], properties: typed({ id: 'text', job: { type: 'text', required: true } }) },
    ],
  };
  const graph = await load({ hr: [{ nodes: [person('job')] }, { 'a.csv': csv('id,job', 'A,', 'B,Cook') }] }, ontology);
  expect([graph.rejects, graph.report.nodes]).toEqual([['2 required job'], { Person: 2 }]);
});

test('within a batch the last filled cell wins, and the disagreement is counted', async () => {
  const graph = await load({
    hr: [
      { nodes: [person('job')] },
      { 'a.csv': csv('id,job', 'A,Cook', 'B,Clerk'), 'b.csv': csv('id,job', 'A,Chef', 'B,') },
    ],
  });
  expect(graph.current('Person')).toEqual({ A: { id: 'A', job: 'Chef' }, B: { id: 'B', job: 'Clerk' } });
  expect(graph.report.warnings).toEqual([expect.stringMatching(/^Person: .* 1 case\./)]);
});

test('each value keeps the file and row that it came from', async () => {
  const { version } = await load({
    hr: [{ nodes: [person('job')] }, { '2024-01-01-hr.csv': csv('id,job', 'B,Clerk', 'A,Cook') }],
    pay: [{ nodes: [{ ...person('pay'), action: 'match' }] }, { '2024-02-01-pay.csv': csv('id,pay', 'A,10') }],
  });
  const latest = await engine.read((session) =>
    nodeAt(session, { ...version, asOf: '2030-01-01T00:00:00Z' }, 'Person', ['A']),
  );
  expect(latest.cells).toEqual(['A', null, 'Cook', '10', null]);
  expect(latest.origins.slice(1, 4).map((origin) => origin && `${origin.file} ${origin.row}`)).toEqual([
    null,
    '2024-01-01-hr.csv 3',
    '2024-02-01-pay.csv 2',
  ]);
});

test('an edge starts when both its ends are alive', async () => {
  const graph = await load({
    hr: [
      { nodes: [person(), team({ action: 'match' })], relations: [link('IN')] },
      { '2024-01-01.csv': csv('id,team', 'A,T', 'B,T'), '2024-02-01.csv': csv('id,team', 'B,') },
    ],
    teams: [{ nodes: [team()] }, { '2024-03-01.csv': csv('team', 'T') }],
  });
  expect(graph.edges('IN')).toEqual(['A>T 2024-03-01..']);
});

test('key properties tell parallel edges apart', async () => {
  const ontology = { ...PEOPLE, relationships: [{ ...PEOPLE.relationships[1], key: ['share'] }] };
  const graph = await load(
    {
      hr: [
        { nodes: [person(), team()], relations: [link('HELPS', 'team', 'share')] },
        { 'a.csv': csv('id,team,share', 'A,T,1', 'A,T,2', 'A,T,2', 'A,T,') },
      ],
    },
    ontology,
  );
  expect([graph.edges('HELPS'), graph.rejects]).toEqual([
    ['A>T 1970-01-01.. 1', 'A>T 1970-01-01.. 2'],
    ['5 missing_key share'],
  ]);
});

test('a match by another property uses its latest value and never guesses', async () => {
  const byName = team({
    action: 'match',
    match: { property: 'name', rule: 'ignore-case' },
    properties: reading({ name: 'team' }),
  });
  const graph = await load({
    teams: [
      { nodes: [team({ properties: reading('code', 'name') })] },
      {
        '2024-01-01.csv': csv('code,name', 'T,Trade', 'U,Ops', 'V,OPS'),
        '2024-02-01.csv': csv('code,name', 'T,Sales'),
      },
    ],
    hr: [
      { nodes: [person(), byName], relations: [link('IN')] },
      { '2024-03-01.csv': csv('id,team', 'A,SALES', 'B,Trade', 'C,ops', 'D,') },
    ],
  });
  expect([graph.edges('IN'), graph.rejects]).toEqual([['A>T 2024-03-01..'], ['3 unmatched team', '4 ambiguous team']]);
});

test('a record id replaces the earlier record, and keeps a created node’s key', async () => {
  const ontology = { entities: [{ name: 'Note', properties: typed({ body: 'text' }) }] };
  const mapping = {
    recordIdColumn: 'n',
    nodes: [{ id: 'note', entity: 'Note', action: 'create', properties: reading('body') }],
  };
  const first = { '2024-01-01.csv': csv('n,body', '1,old', ',loose', ',loose') };
  const [before, after] = [
    await load({ notes: [mapping, first] }, ontology),
    await load({ notes: [mapping, { ...first, '2024-02-01.csv': csv('n,body', '1,new') }] }, ontology),
  ];
  expect(Object.keys(after.current('Note')).sort()).toEqual(Object.keys(before.current('Note')).sort());
  expect(
    Object.values(after.current('Note'))
      .map(({ body }) => body)
      .sort(),
  ).toEqual(['loose', 'loose', 'new']);
  expect(after.report.files.map(({ overridden }) => overridden)).toEqual([1, 0]);
});

describe('a column that a file lacks', () => {
  const files = { '2024-01-01.csv': csv('id,job', 'A,Cook'), '2024-02-01.csv': csv('id,Job Title', 'A,Chef') };
  const withColumn = (column) => ({
    hr: [{ ...mappingOf('hr', { nodes: [person({ job: column.name })] }), columns: [{ name: 'id' }, column] }, files],
  });
  test('stops the load, naming the likeliest new name', () =>
    expect(load(withColumn({ name: 'job' }))).rejects.toThrow(/2024-02-01.csv has no column “job”.*“job_title”/));
  test('says nothing if it is optional', async () =>
    expect((await load(withColumn({ name: 'job', optional: true }))).history('A', 'job')).toEqual([
      '2024-01-01.. Cook',
    ]));
  test('is found under a former name', async () =>
    expect((await load(withColumn({ name: 'job_title', formerNames: ['job'] }))).history('A', 'job')).toEqual([
      '2024-01-01..2024-02-01 Cook',
      '2024-02-01.. Chef',
    ]));
});

describe('date order and decimal mark', () => {
  const loadOf = (property, lines, settings?) =>
    load({ hr: [{ nodes: [person(property)] }, { 'a.csv': csv(`id;${property}`, ...lines) }, settings] });
  test('an ambiguous column is asked about, with its cells', async () => {
    await expect(loadOf('born', ['A;03/04/2001'])).rejects.toMatchObject({
      question: { setting: 'dateOrder', column: 'born', examples: ['03/04/2001'] },
    });
    await expect(loadOf('pay', ['A;1.234'])).rejects.toMatchObject({
      question: { setting: 'decimal', examples: ['1.234'] },
    });
  });
  test('so is one that proves both', () =>
    expect(loadOf('pay', ['A;1.5', 'B;2,5'])).rejects.toThrow(/both decimal points and decimal commas/));
  test('one cell settles the column', async () =>
    expect((await loadOf('born', ['A;03/04/2001', 'B;04/25/2001'])).current('Person').A.born).toBe('2001-03-04'));
  test('a day that reads the same both ways needs no answer', async () =>
    expect((await loadOf('born', ['A;03/03/2001'])).current('Person').A.born).toBe('2001-03-03'));
  test('the source’s setting overrules the cells', async () => {
    const graph = await loadOf('pay', ['A;1.5', 'B;12'], { decimal: ',' });
    expect([graph.rejects, graph.current('Person').B.pay]).toEqual([['2 bad_value pay'], 12]);
  });
});

test('properties may have any name, even one that SQL or the planner uses', async () => {
  const names = ['Name', 'name', '_row', 'origin', 'v0', 'k0', 'constructor', 'file_row_number', 'a"b\'c'];
  const ontology = {
    entities: [{ name: 'Person', key: ['id'], properties: ['id', ...names].map((name) => ({ name, type: 'text' })) }],
  };
  const cells = names.map((_, index) => `x${index}`);
  const graph = await load(
    {
      hr: [
        { nodes: [person(Object.fromEntries(names.map((name, index) => [name, cells[index]])))] },
        { 'a.csv': csv(`id,${cells}`, `A,${cells}`) },
      ],
    },
    ontology,
  );
  expect(Object.values(graph.current('Person').A)).toEqual(['A', ...cells]);
});

test('a second load builds nothing, and a change only what it touches', async () => {
  const read = await project({
    hr: [{ nodes: [person('job')] }, { 'a.csv': csv('id,job', 'A,Cook') }],
    teams: [{ nodes: [team()] }, { 'a.csv': csv('team', 'T') }],
  });
  const first = await publish(read);
  const stored = readdirSync(engine.store.tablesFolder);
  expect((await publish(read)).version).toEqual(first.version);
  expect(readdirSync(engine.store.tablesFolder)).toEqual(stored);
  delete read.mappings[0].nodes[0].properties.job;
  const ids = ({ version }) => version.manifest.nodes.map(({ tableId }) => tableId);
  expect(ids(await publish(read)).map((id, index) => id === ids(first)[index])).toEqual([false, true]);
});

test('an invalid mapping stops the load by name, unless it is disabled', async () => {
  const feeds = (enabled) => ({ broken: [{ enabled, nodes: [person({ jbo: 'id' })] }, { 'a.csv': csv('id', 'A') }] });
  await expect(load(feeds(true))).rejects.toThrow(/“broken”.*jbo/);
  expect((await load(feeds(false))).report.nodes.Person).toBe(0);
});

test('hundreds of columns in other spellings load within the default memory, over several batches', async () => {
  const kinds = [
    ['number', '"1,234.5"', 1234.5],
    ['date', '25/03/2024', '2024-03-25'],
    ['boolean', 'Yes', true],
  ];
  const columns = Array.from({ length: 300 }, (_, index) => [`c${index}`, ...kinds[index % kinds.length]]);
  const ontology = {
    entities: [{ name: 'Person', key: ['id'], properties: typed({ id: 'text', ...Object.fromEntries(columns) }) }],
  };
  const row = `A,${columns.map(([, , cell]) => cell)}`;
  const file = csv(`id,${columns.map(([name]) => name)}`, row, row);
  const graph = await load(
    { hr: [{ nodes: [person(...columns.map(([name]) => name))] }, { '2024-01-01.csv': file, '2024-02-01.csv': file }] },
    ontology,
  );
  expect(Object.values(graph.current('Person').A)).toEqual(['A', ...columns.map(([, , , value]) => value)]);
});

// Each format is read back by a parser that had no part in writing it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { Parser, Store } from 'n3';
import Papa from 'papaparse';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { exportVersion } from '~/engine/export/export-version';
import { iri, iriOfName } from '~/engine/turtle/terms';
import { AWKWARD, AWKWARD_FILE, AWKWARD_MAPPING, KNOWS, NOTE, TEXTS, THING } from '../../support/awkward';
import { csv, happening, link, PEOPLE, person, team } from '../../support/documents';
import { readJsonLines, testEngine } from '../../support/engine';

const { engine, folder, load } = await testEngine();
const NOW = '2025-01-01T00:00:00Z';

async function written({ version }, format, asOf?) {
  const out = folder();
  await engine.read((session) => exportVersion(session, { ...version, asOf }, out, format));
  return out;
}

const readCsv = (path) =>
  Papa.parse(readFileSync(path, 'utf8'), { header: true, newline: '\n', skipEmptyLines: true }).data;
const readParquet = async (path) => parquetReadObjects({ file: await asyncBufferFromFile(path) });
const readTriples = (out) =>
  new Store(new Parser({ format: 'N-Triples' }).parse(readFileSync(join(out, 'graph.nt'), 'utf8')));

function readGraphMl(out) {
  const graph = { node: [], edge: [] };
  const names = {};
  let [element, key] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'key') names[attributes.id] = attributes['attr.name'];
    if (name in graph) element = graph[name][graph[name].push({ $: { ...attributes } }) - 1];
    key = name === 'data' ? names[attributes.key] : undefined;
  });
  parser.on('text', (text) => key && Object.assign(element, { [key]: text }));
  parser.on('closetag', () => {
    key = undefined;
  });
  parser.write(readFileSync(join(out, 'graph.graphml'), 'utf8')).close();
  const ids = new Set(graph.node.map(({ $ }) => $.id));
  expect([ids.size, graph.edge.filter(({ $ }) => !ids.has($.source) || !ids.has($.target))]).toEqual([
    graph.node.length,
    [],
  ]);
  return graph;
}

const awkward = await load({ things: [AWKWARD_MAPPING, { '2024-01-01.jsonl': AWKWARD_FILE }] }, AWKWARD);
const inOrder = (rows) => rows.toSorted((a, b) => a.xmin - b.xmin);
const onlyFile = (out, kind) => join(out, kind, readdirSync(join(out, kind))[0]);
const THINGS = TEXTS.map((text, index) => ({
  id: text,
  [NOTE]: text,
  xmin: index + 0.1,
  ok: true,
  tags: [text, 'a;b'],
}));

test('text stays text in Parquet and JSON Lines', async () => {
  const [parquet, jsonl] = [await written(awkward, 'parquet', NOW), await written(awkward, 'jsonl')];
  expect(inOrder(await readParquet(onlyFile(parquet, 'nodes')))).toMatchObject(THINGS);
  expect(inOrder(readJsonLines(join(jsonl, 'nodes.jsonl')).map(({ properties }) => properties))).toMatchObject(THINGS);
  expect(
    (await readParquet(join(parquet, 'vault', readdirSync(join(parquet, 'vault')).sort()[1])))
      .flatMap(({ note }) => note ?? [])
      .sort(),
  ).toEqual(TEXTS.toSorted());
});

test('text stays text in CSV, where no cell is a formula', async () => {
  const out = await written(awkward, 'csv');
  const safe = TEXTS.map((text) => text.replace(/^=/, "'="));
  expect(inOrder(readCsv(onlyFile(out, 'nodes'))).map((row) => [row[NOTE], JSON.parse(row.tags)[0]])).toEqual(
    TEXTS.map((text, index) => [safe[index], text]),
  );
  expect(
    readCsv(onlyFile(out, 'vault'))
      .flatMap(({ id }) => id || [])
      .sort(),
  ).toEqual(safe.toSorted());
});

test('text stays text in GraphML, but for what XML cannot hold', async () => {
  const { node, edge } = readGraphMl(await written(awkward, 'graphml', NOW));
  expect(inOrder(node.filter(({ _type }) => _type === THING))).toMatchObject(
    THINGS.map((thing) => ({
      ...thing,
      xmin: `${thing.xmin}`,
      ok: 'true',
      tags: JSON.stringify(thing.tags),
      seen: '2024-03-01T12:30:45.5Z',
    })),
  );
  expect(
    edge
      .filter(({ _type }) => _type === KNOWS)
      .map(({ why }) => why)
      .sort(),
  ).toEqual(TEXTS.toSorted());
  const bell = await load({
    hr: [{ nodes: [person('name')] }, { 'a.jsonl': JSON.stringify({ id: 'A', name: 'a\u0007\u0000b' }) }],
  });
  expect(readGraphMl(await written(bell, 'graphml', NOW)).node[0].name).toBe('a\uFFFD\uFFFDb');
});

test('text stays text in N-Triples, in the terms of the Turtle export', async () => {
  const triples = readTriples(await written(awkward, 'ntriples', NOW));
  const values = (subject, ...names) => triples.getObjects(subject, iriOfName(...names)).map(({ value }) => value);
  const things = triples.getSubjects(iri('rdf:type'), iriOfName(THING));
  expect(
    inOrder(
      things.map((thing) => ({
        xmin: Number(values(thing, THING, 'xmin')),
        note: values(thing, THING, NOTE),
        tags: values(thing, THING, 'tags').sort(),
      })),
    ),
  ).toEqual(THINGS.map(({ id, xmin, tags }) => ({ xmin, note: [id], tags: tags.toSorted() })));
  expect(things.flatMap((thing) => values(thing, KNOWS))).toEqual(
    things.map(() => things.find((thing) => values(thing, THING, 'id')[0] === TEXTS[0]).value),
  );
  expect(values(null, KNOWS, 'why').sort()).toEqual(TEXTS.toSorted());
  expect(triples.getObjects(null, iriOfName(THING, 'day')).map(({ id }) => id)).toEqual([
    `"2024-02-29"^^${iri('xsd:date')}`,
  ]);
});

const staff = await load(
  {
    hr: [
      {
        fileType: 'temporal',
        nodes: [person('name'), team()],
        relations: [link('IN')],
        vault: { hubs: [{ node: 'team' }] },
      },
      { '2024-01-01.csv': csv('id,name,team', 'A,Al,X', 'B,Bo,X'), '2024-03-01.csv': csv('id,name,team', 'A,Alan,Y') },
    ],
    awards: [
      {
        eventDate: { column: 'on' },
        nodes: [{ ...person(), action: 'match' }],
        events: [happening('Award', 'reason')],
      },
      { '2024-01-01.csv': csv('id,on,reason', 'B,2024-02-01,speed', 'B,2024-02-01,care', 'A,2024-04-01,skill') },
    ],
  },
  PEOPLE,
);

const NAMES = {
  parquet: async (out) => (await readParquet(join(out, 'nodes/Person.parquet'))).map(({ name }) => name),
  csv: (out) => readCsv(join(out, 'nodes/Person.csv')).map(({ name }) => name),
  jsonl: (out) => readJsonLines(join(out, 'nodes.jsonl')).flatMap(({ properties }) => properties.name ?? []),
  neo4j: (out) =>
    readdirSync(join(out, 'nodes')).flatMap((file) =>
      readCsv(join(out, 'nodes', file)).flatMap((row) => row['name:string'] || []),
    ),
  graphml: (out) => readGraphMl(out).node.flatMap(({ name }) => name ?? []),
  ntriples: (out) =>
    readTriples(out)
      .getObjects(null, iriOfName('Person', 'name'))
      .map(({ value }) => value),
};

test.each(Object.keys(NAMES))('%s is written current, as of a date, or with full history', async (format) => {
  const names = async (asOf?) => (await NAMES[format](await written(staff, format, asOf))).sort();
  expect([
    await names(NOW),
    await names('2024-02-15T00:00:00Z'),
    await names('2020-01-01T00:00:00Z'),
    await names(),
  ]).toEqual([['Alan'], ['Al', 'Bo'], [], ['Al', 'Alan', 'Bo']]);
});

test('events and the vault go only as far as the date', async () => {
  const out = await written(staff, 'jsonl', '2024-02-15T00:00:00Z');
  expect(
    readJsonLines(join(out, 'events.jsonl'))
      .map(({ event, subject }) => `${event} ${subject}`)
      .sort(),
  ).toEqual(['Award B', 'Award B', 'system.conception A', 'system.conception B', 'system.conception X']);
  expect(readJsonLines(join(out, 'vault/hub_team.jsonl')).map(({ code }) => code)).toEqual([null, null, 'X']);
});

test('in a graph, versions and events lead to their node, and a past edge is never stated as a fact', async () => {
  const links = async (asOf?) =>
    readGraphMl(await written(staff, 'graphml', asOf))
      .edge.map(({ _type, $, _valid_to = '' }) => `${_type} ${$.target} ${_valid_to.slice(0, 10)}`.trim())
      .sort();
  expect(await links(NOW)).toEqual(['HAPPENED_TO Person/A', 'IN Team/Y']);
  expect(await links()).toEqual([
    'HAPPENED_TO Person/A',
    'HAPPENED_TO Person/B',
    'HAPPENED_TO Person/B',
    'IN Team/X 2024-03-01',
    'IN Team/X 2024-03-01',
    'IN Team/Y',
    'VERSION_OF Person/A',
    'VERSION_OF Person/A',
    'VERSION_OF Person/B',
    'VERSION_OF Team/X',
    'VERSION_OF Team/Y',
  ]);
  const triples = readTriples(await written(staff, 'ntriples'));
  expect([
    triples.countQuads(null, iriOfName('IN')),
    triples.countQuads(null, iri('rdf:predicate'), iriOfName('IN')),
  ]).toEqual([0, 3]);
});

test('a negative number in the vault stays a number in CSV', async () => {
  const loaded = await load({
    hr: [{ nodes: [person()], vault: { hubs: [{ node: 'person' }] } }, { 'a.csv': csv('id', '-12.5', '-1+2') }],
  });
  expect(
    readCsv(onlyFile(await written(loaded, 'csv'), 'vault'))
      .flatMap(({ id }) => id || [])
      .sort(),
  ).toEqual(["'-1+2", '-12.5']);
});

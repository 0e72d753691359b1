import { afterAll, beforeEach, expect, test } from 'vitest';
import { startNeo4j } from '~/bench/servers/neo4j';
import { exportVersion } from '~/engine/export/export-version';
import { cancelJob } from '~/services/jobs/run-job';
import { makeCurrent } from '~/services/loads/publish-version';
import { AWKWARD, AWKWARD_FILE, AWKWARD_MAPPING, KNOWS, NOTE, TEXTS, THING } from '../support/awkward';
import { csv, link, person, team } from '../support/documents';
import { testEngine } from '../support/engine';
import { hasNorthwind, loadNorthwind, NORTHWIND } from '../support/northwind';
import { testWorkspaces } from '../support/workspace';

const { engine, folder, load } = await testEngine();
const imports = folder();
const { version } = await load({ things: [AWKWARD_MAPPING, { '2024-01-01.jsonl': AWKWARD_FILE }] }, AWKWARD);
await engine.read((session) => exportVersion(session, { ...version, asOf: '2025-01-01T00:00:00Z' }, imports, 'neo4j'));

const neo4j = await startNeo4j({ imports });
afterAll(() => neo4j.stop());
const newWorkspace = await testWorkspaces({ allowedAddresses: ['127.0.0.1/32'] });
const guardedWorkspace = await testWorkspaces();

const lines = async (cypher) => (await neo4j.query(cypher)).map((row) => Object.values(row).join(' ').trim()).sort();

const awkwardThings = () =>
  neo4j.query(`MATCH (event:Met)-[:HAPPENED_TO]->(thing)-[knows]->(friend)
    RETURN [label IN labels(thing) WHERE NOT label STARTS WITH 'Mapwright'] AS labels, type(knows) AS type, knows.why AS why, friend.id AS friend, event.what AS what,
      thing {.*, day: thing.day = date('2024-02-29'), seen: thing.seen.epochMillis} AS thing ORDER BY thing.xmin`);
const expectedThings = (note) =>
  TEXTS.map((text, index) => ({
    labels: [THING],
    type: KNOWS,
    why: text,
    friend: TEXTS[0],
    what: text,
    thing: {
      id: text,
      [note]: text,
      xmin: index + 0.1,
      day: true,
      seen: Date.parse('2024-03-01T12:30:45.5Z'),
      ok: true,
      tags: [text, 'a;b'],
    },
  }));

const imported = await awkwardThings();
beforeEach(() => neo4j.query('MATCH (n) DETACH DELETE n'));

const STAFF = { fileType: 'temporal', nodes: [person('name'), team()], relations: [link('IN')] };
const staff = (...rows) => csv('id,name,team', ...rows);
const graph = () => lines('MATCH (p:Person) OPTIONAL MATCH (p)-[:IN]->(t:Team) RETURN p.id, p.name, t.code');

async function withStaff(content, login = neo4j.login, more = {}) {
  const workspace = await newWorkspace();
  await workspace.addMapping('hr', STAFF, content);
  const publish = async () => {
    const { version: made } = await workspace.load();
    if (made.state === 'held') await makeCurrent(workspace.scope, { number: made.number, from: made.number - 1 });
  };
  await publish();
  const next = (name, rows) => workspace.addFile('hr', name, staff(...rows)).then(publish);
  return { ...workspace, ...(await workspace.addDestination('neo4j', login, more)), publish, next };
}

test('neo4j-admin imports the files, and text stays text', () => {
  expect(imported).toEqual(expectedThings('no:te _x_ `$y`'));
});

test('text stays text in a push', async () => {
  const workspace = await newWorkspace(AWKWARD);
  await workspace.addFile('things', '2024-01-01.jsonl', AWKWARD_FILE);
  await workspace.addMapping('things', AWKWARD_MAPPING);
  await workspace.load();
  expect(await (await workspace.addDestination('neo4j', neo4j.login, { tls: 'encrypt' })).push()).toMatchObject({
    has: 1,
    written: TEXTS.length * 4,
  });
  expect(await awkwardThings()).toMatchObject(expectedThings(NOTE));
});

test('a second push sends only the difference', async () => {
  const { push, next, editOntology, publish } = await withStaff(staff('A,Al,X', 'B,Bo,X', 'C,Cy,X', 'D,Di,X'));
  expect(await push()).toMatchObject({ written: 9, removed: 0 });
  expect(await push()).toMatchObject({ written: 0, removed: 0 });
  await next('2024-02-01.csv', ['A,,X', 'B,Bo,Y', 'D,Di,X']);
  expect(await push()).toMatchObject({ has: 2, written: 3, removed: 3 });
  expect(await graph()).toEqual(['A  X', 'B Bo Y', 'D Di X']);

  await editOntology(
    { op: 'rename', owner: 'Person', property: 'name', name: 'called' },
    { op: 'rename', owner: 'Team', name: 'Crew' },
  );
  await publish();
  expect(await push()).toMatchObject({ has: 3, failure: undefined });
  expect(await lines('MATCH (p:Person)-[:IN]->(t:Crew) RETURN p.id, p.name, p.called, t.code')).toEqual([
    'A   X',
    'B  Bo Y',
    'D  Di X',
  ]);
  expect(await lines('MATCH (t:Team|MapwrightRemoved) RETURN t.code')).toEqual([]);
});

test('it touches only what it created', async () => {
  await neo4j.query("CREATE (:Person {id: 'A', name: 'Theirs'})-[:IN]->(:Team {code: 'T'})");
  const [ours, neighbours] = [
    await withStaff(staff('A,Al,X', 'B,Bo,X', 'C,Cy,X')),
    await withStaff(staff('B,Other,Z')),
  ];
  await ours.push();
  await neighbours.push();
  await neo4j.query(
    "MATCH (a:Person {name: 'Al'}), (b:Person {name: 'Bo'}), (t:Team {code: 'T'}) SET a.score = 7 CREATE (a)-[:IN]->(t), (t)-[:LIKES]->(b)",
  );
  await ours.next('2024-02-01.csv', ['A,Alan,Y']);
  await ours.push();
  await ours.push({ rebuildsWith: 2 });
  expect(await graph()).toEqual(['A Alan T', 'A Alan Y', 'A Theirs T', 'B Other Z']);
  expect(await lines("MATCH (a {name: 'Alan'}) RETURN a.score")).toEqual(['7']);
  expect(await neo4j.query('MATCH ()-[:LIKES]->(b) RETURN labels(b) AS labels, keys(b) AS keys')).toEqual([
    { labels: ['MapwrightRemoved'], keys: [] },
  ]);
});

test('a push that is cut off is made good by the next, even of another version', async () => {
  const many = (name, from, count) =>
    Array.from({ length: count }, (_, index) => `P${from + index},${name},T${index % 7}`);
  const { push, start, view, next, scope } = await withStaff(staff(...many('first', 0, 12_000)));
  await push();
  await next('2024-02-01.csv', many('second', 6_000, 24_000));
  await start();
  await expect
    .poll(async () => (await view()).lastPush.progress?.done, { interval: 10, timeout: 60_000 })
    .toBeGreaterThan(10_000);
  await cancelJob(scope, (await view()).lastPush.id);
  expect(await lines('MATCH (p:Person) RETURN DISTINCT p.name')).toEqual(['first', 'second']);
  await makeCurrent(scope, { number: 1, from: 2 });
  expect(await push()).toMatchObject({ has: 1 });
  expect(await graph()).toEqual(
    many('first', 0, 12_000)
      .map((row) => row.replaceAll(',', ' '))
      .sort(),
  );
});

test('a database that lost nodes or relationships gets them again', async () => {
  const { push } = await withStaff(staff('A,Al,X', 'B,Bo,X'));
  await push();
  await neo4j.query("MATCH (p:Person {id: 'A'}) DETACH DELETE p");
  await push();
  await neo4j.query("MATCH (:Person {id: 'B'})-[r]->() DELETE r");
  await push();
  expect(await graph()).toEqual(['A Al X', 'B Bo X']);
});

test.each([
  ['a wrong password', { password: 'wrong' }, {}, /Neo4j says: .*authentication/],
  ['a missing database', { database: 'nowhere' }, {}, /Neo4j says: .*nowhere/],
  ['a certificate that nobody vouches for', {}, { tls: 'verify' }, /cannot be reached.*certificate/is],
])('%s is named', async (_, login, more, message) => {
  expect((await (await withStaff(staff('A,Al,X'), { ...neo4j.login, ...login }, more)).push()).failure).toMatch(
    message,
  );
});

test('a private address is refused unless the operator allows it', async () => {
  const workspace = await guardedWorkspace();
  await workspace.addMapping('hr', STAFF, staff('A,Al,X'));
  await workspace.load();
  expect((await (await workspace.addDestination('neo4j', neo4j.login)).push()).failure).toContain('private or local');
});

test.runIf(hasNorthwind)('Northwind arrives whole', async () => {
  await (await (await loadNorthwind(newWorkspace)).addDestination('neo4j', neo4j.login)).push();
  const counts = async (cypher) => Object.fromEntries((await neo4j.query(cypher)).map(Object.values));
  expect(
    await counts(
      "MATCH (n) UNWIND labels(n) AS label WITH label WHERE NOT label STARTS WITH 'Mapwright' RETURN label, count(*)",
    ),
  ).toEqual(NORTHWIND.nodes);
  expect(await counts('MATCH ()-[r]->() RETURN type(r), count(*)')).toEqual(NORTHWIND.edges);
  expect(
    await lines('MATCH (:Customer)<-[:PLACED_BY]-(:Order)-[r:CONTAINS]->(:Product) RETURN sum(r.quantity)'),
  ).toEqual([`${NORTHWIND.quantity}`]);
});

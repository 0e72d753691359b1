import { randomUUID } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { startPostgres } from '~/bench/servers/postgres';
import { applyEdits } from '~/engine/model/apply-edits';
import { getHome } from '~/services/home';
import { cleanUp } from '~/services/loads/clean-up';
import { makeCurrent } from '~/services/loads/publish-version';
import { saveMapping } from '~/services/mappings/save-mapping';
import { startPush } from '~/services/outputs/destinations';
import { savePreparer } from '~/services/records/preparers';
import { getRecords, releaseReceived } from '~/services/records/records';
import { startRecordsJob } from '~/services/records/records-job';
import { readSource } from '~/services/sources/read-sources';
import { AWKWARD, AWKWARD_FILE, AWKWARD_MAPPING, NOTE, TEXTS } from '../support/awkward';
import { csv, link, person, team } from '../support/documents';
import { hasNorthwind, loadNorthwind, NORTHWIND } from '../support/northwind';
import { testWorkspaces } from '../support/workspace';

const postgres = await startPostgres();
afterAll(() => postgres.stop());
const newWorkspace = await testWorkspaces({ allowedAddresses: ['127.0.0.1/32'] });
const guardedWorkspace = await testWorkspaces();

const VAULT = {
  hubs: [{ node: 'person', load: 'full' }, { node: 'team' }],
  links: [{ name: 'in', hubs: ['person', 'team'] }],
  satellites: [{ name: 'hr', parent: 'person', columns: ['name'] }],
};
const STAFF = { nodes: [person('name'), team()], relations: [link('IN')], vault: VAULT };
const staff = (...lines) => csv('id,name,team', ...lines);

async function connect(workspace, more = {}) {
  const schema = more.schema ?? `s${randomUUID().slice(0, 8)}`;
  const run = async (text) => (await postgres.query(`SET search_path = ${schema}; ${text}`)).at(-1).rows;
  const lines = async (text) => (await run(text)).map((row) => Object.values(row).join(' ').trim()).sort();
  return {
    ...workspace,
    ...(await workspace.addDestination('postgres', postgres.login, { schema, ...more })),
    schema,
    run,
    lines,
  };
}

async function withStaff(more?, given?) {
  const workspace = given ?? (await newWorkspace());
  const mappingId = await workspace.addMapping('hr', STAFF, staff('A,Al,X', 'B,Bo,X'));
  await workspace.load();
  return { ...(await connect(workspace, more)), mappingId };
}

const day = (column) => `to_char(${column} AT TIME ZONE 'UTC', 'MM-DD') AS "${column}"`;

test('the graph and the vault arrive, and a new month sends only what it changes', async () => {
  const { push, lines, addFile, load, scope } = await withStaff();
  expect(await push()).toMatchObject({ has: 1, removed: 0, holds: [] });
  expect(await push()).toMatchObject({ written: 0, removed: 0 });
  await addFile('hr', '2024-02-01.csv', staff('A,Alan,X'));
  await load();
  await cleanUp(scope, { keep: 1 });
  // A's first version is ended and a second begins; the satellite and the effectivity gain a row each.
  expect(await push()).toMatchObject({ has: 2, written: 4, removed: 1 });
  expect(await lines(`SELECT id, name, ${day('_valid_from')}, ${day('_valid_to')} FROM node_person`)).toEqual([
    'A Al 01-01 02-01',
    'A Alan 02-01',
    'B Bo 01-01',
  ]);
  expect(
    await lines(
      `SELECT name, ${day('load_dts')}, ${day('load_end_dts')} FROM v_sat_person_hr WHERE record_source = 'hr'`,
    ),
  ).toEqual(['Al 01-01 02-01', 'Alan 02-01', 'Bo 01-01']);
  expect(
    await lines(
      `SELECT id, present FROM v_eff_person_hr e JOIN hub_person USING (hk) WHERE load_end_dts IS NULL AND id IS NOT NULL`,
    ),
  ).toEqual(['A true', 'B false']);
  expect(
    await lines('SELECT id, code FROM link_in JOIN hub_person p ON p.hk = person_hk JOIN hub_team t ON t.hk = team_hk'),
  ).toEqual(['A X', 'B X']);
});

test('a late file holds the whole push, until an administrator rebuilds', async () => {
  const { push, lines, addFile, load, scope, colleague, id } = await withStaff();
  await push();
  await addFile('hr', '2023-12-01.csv', staff('A,Al,X', 'C,Cy,X'));
  await load();
  const held = await push();
  expect(held).toMatchObject({ has: 1, version: 2, written: 0 });
  expect(held.holds).toContain('1 row of hub_person would change or go.');
  expect(await lines('SELECT id FROM node_person')).toEqual(['A', 'B']);
  expect((await getHome(scope)).attention.map(({ text }) => text).join()).toContain('is held');
  await expect(startPush((await colleague()).scope, { id, rebuildsWith: 2 })).rejects.toThrow('administrator');
  expect((await push({ rebuildsWith: 1 })).failure).toContain('Version 2 has become current');
  expect(await push({ rebuildsWith: 2 })).toMatchObject({ has: 2, holds: [] });
  expect(await lines(`SELECT id, ${day('load_dts')} FROM hub_person WHERE id IS NOT NULL`)).toEqual([
    'A 12-01',
    'B 01-01',
    'C 12-01',
  ]);
});

test('other columns and dropped tables are held too; a rebuild keeps the views of others', async () => {
  const { push, run, lines, load, scope, draftOf, mappingId, editOntology } = await withStaff();
  await push();
  await run('CREATE VIEW mine AS SELECT id, name FROM node_person');
  await editOntology({ op: 'add_property', owner: 'Person', property: 'city', type: 'text' });
  const draft = await draftOf(mappingId);
  const vault = {
    ...draft.mapping.vault,
    links: [],
    satellites: [{ name: 'hr', parent: 'person', columns: ['name', 'team'] }],
  };
  await saveMapping(scope, { ...draft, mapping: applyEdits(draft.mapping, [{ op: 'set_vault', vault }]), cardIds: [] });
  await load();
  expect((await push()).holds).toEqual(['sat_person_hr would get other columns.', 'link_in would be dropped.']);
  await push({ rebuildsWith: 2 });
  expect(await lines('SELECT * FROM mine')).toEqual(['A Al', 'B Bo']);
  expect(await lines("SELECT name, team, to_regclass('link_in') FROM v_sat_person_hr WHERE name = 'Al'")).toEqual([
    'Al X',
  ]);
  expect(await lines('SELECT count(city) FROM node_person')).toEqual(['0']);
});

test('a satellite whose columns change places can be rebuilt', async () => {
  const { push, lines, load, scope, draftOf, mappingId } = await withStaff();
  const loadWith = async (columns) => {
    const draft = await draftOf(mappingId);
    const vault = { ...draft.mapping.vault, satellites: [{ name: 'hr', parent: 'person', columns }] };
    await saveMapping(scope, {
      ...draft,
      mapping: applyEdits(draft.mapping, [{ op: 'set_vault', vault }]),
      cardIds: [],
    });
    await load();
  };
  await loadWith(['name', 'team']);
  await push();
  await loadWith(['team', 'name']);
  expect(await push({ rebuildsWith: 3 })).toMatchObject({ has: 3 });
  expect(await lines("SELECT name, team FROM v_sat_person_hr WHERE record_source = 'hr'")).toEqual(['Al X', 'Bo X']);
});

test('a push that fails near its end leaves nothing of itself', async () => {
  const { push, run, lines, addFile, load } = await withStaff();
  await push();
  await run("ALTER TABLE sat_person_hr ADD CHECK (name <> 'Cy')");
  await addFile('hr', '2024-02-01.csv', staff('A,Al,X', 'B,Bo,X', 'C,Cy,X'));
  await load();
  expect(await push()).toMatchObject({ has: 1, failure: expect.stringContaining('violates check constraint') });
  expect(await lines('SELECT id FROM node_person UNION ALL SELECT version::text FROM _mapwright GROUP BY 1')).toEqual([
    '1',
    'A',
    'B',
  ]);
});

test('tables that were emptied or dropped there are noticed', async () => {
  const { push, run, lines } = await withStaff();
  await push();
  await run("DELETE FROM node_person WHERE id = 'A'; DROP TABLE edge_in");
  await push();
  expect(await lines('SELECT id FROM node_person UNION ALL SELECT "_to_code" FROM edge_in')).toEqual([
    'A',
    'B',
    'X',
    'X',
  ]);
  await run("DELETE FROM hub_person WHERE id = 'A'");
  expect((await push()).holds).toEqual(['hub_person was changed there by someone else.']);
});

test('it writes into no table or schema of anyone else, and reaches no private address unasked', async () => {
  const first = await withStaff();
  await postgres.query(`CREATE SCHEMA ${first.schema}; CREATE TABLE ${first.schema}.node_team AS SELECT 1 AS theirs`);
  expect((await first.push()).failure).toContain('“node_team” that no push created');
  await first.run("DROP TABLE node_team; CREATE VIEW v_sat_person_hr AS SELECT ''::text AS hk");
  expect((await first.push()).failure).toContain('"v_sat_person_hr" already exists');
  await first.run('DROP VIEW v_sat_person_hr');
  await first.push();
  expect((await (await withStaff({ schema: first.schema })).push()).failure).toContain('another workspace');
  expect((await (await withStaff({}, await guardedWorkspace())).push()).failure).toContain('private or local');
});

test('text stays text', async () => {
  const workspace = await newWorkspace(AWKWARD);
  await workspace.addFile('things', '2024-01-01.jsonl', AWKWARD_FILE);
  await workspace.addMapping('things', AWKWARD_MAPPING);
  await workspace.load();
  const { push, run } = await connect(workspace, { tls: 'encrypt' });
  expect(await push()).toMatchObject({ has: 1 });
  const [{ name }] = await run("SELECT name FROM _mapwright WHERE name LIKE 'node%'");
  expect(
    await run(`SELECT id, "${NOTE}" AS note, xmin_2, day::text, seen, ok, tags FROM ${name} ORDER BY xmin_2`),
  ).toEqual(
    TEXTS.map((text, index) => ({
      id: text,
      note: text,
      xmin_2: index + 0.1,
      day: '2024-02-29',
      seen: new Date('2024-03-01T12:30:45.5Z'),
      ok: true,
      tags: [text, 'a;b'],
    })),
  );
});

test('an automatic destination follows each load and each rollback', async () => {
  const workspace = await newWorkspace();
  await workspace.addMapping('hr', { nodes: [person('name')] }, staff('A,Al,X'));
  const { settled, lines, load, addFile, scope } = await connect(workspace, { isAutomatic: true });
  await load();
  expect((await settled()).has).toBe(1);
  await addFile('hr', '2024-02-01.csv', staff('B,Bo,X'));
  await load({ isTrial: true });
  expect((await settled()).has).toBe(1);
  await makeCurrent(scope, { number: 2, from: 1 });
  expect([(await settled()).has, await lines('SELECT id FROM node_person')]).toEqual([2, ['A', 'B']]);
  await makeCurrent(scope, { number: 1, from: 2 });
  expect([(await settled()).has, await lines('SELECT id FROM node_person')]).toEqual([1, ['A']]);
});

test('received records are locked, and those that were filtered out or rejected are not', async () => {
  const workspace = await newWorkspace();
  await workspace.addMapping(
    'hr',
    { nodes: [person('name')], filter: 'column("team") != "Z"' },
    staff('A,Al,X', ',Nobody,X', 'C,Cy,Z'),
  );
  await workspace.load();
  const { push, scope } = await connect(workspace, { locksRecords: true });
  await push();
  const [{ placementId }] = (await readSource(scope.db, { workspaceId: scope.actor.workspaceId, name: 'hr' })).files;
  const transformerId = await savePreparer(scope, {
    kind: 'transformer',
    name: 'Shout',
    description: '',
    text: 'function transform(record) { return { ...record, name: record.name.toUpperCase() }; }',
  });
  const reprocessed = async () => {
    await startRecordsJob(scope, { placementId, action: 'reprocess', transformerId });
    await scope.jobs.settled((await getRecords(scope, placementId, 'all', 1)).run.id);
    const { rows, locked } = await getRecords(scope, placementId, 'all', 1);
    return [locked, ...rows.map(({ processed }) => processed[1])];
  };
  expect(await reprocessed()).toEqual([1, 'Al', 'NOBODY', 'CY']);
  await releaseReceived(scope, placementId);
  expect(await reprocessed()).toEqual([0, 'AL', 'NOBODY', 'CY']);
});

test.runIf(hasNorthwind)('Northwind arrives whole', async () => {
  const { push, run } = await connect(await loadNorthwind(newWorkspace));
  await push();
  const count = async (table, where = 'TRUE') =>
    Number((await run(`SELECT count(*) FROM ${table} WHERE ${where}`))[0].count);
  for (const [name, rows] of Object.entries(NORTHWIND.nodes))
    expect([name, await count(`node_${name}`), await count(`hub_${name}`, "record_source <> 'SYSTEM'")]).toEqual([
      name,
      rows,
      rows,
    ]);
  for (const [name, rows] of Object.entries(NORTHWIND.edges))
    expect([name, await count(`edge_${name}`)]).toEqual([name, rows]);
  expect(await run('SELECT sum(quantity) FROM edge_contains')).toEqual([{ sum: NORTHWIND.quantity }]);
  const joined =
    'sat_contains_order_details JOIN link_contains l USING (hk) JOIN hub_order o ON o.hk = order_hk JOIN hub_product p ON p.hk = product_hk';
  expect(await run(`SELECT sum(quantity::float) FROM ${joined}`)).toEqual([{ sum: NORTHWIND.quantity }]);
});

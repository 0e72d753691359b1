import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { tableKey } from '~/engine/run/store';
import { listAudit } from '~/services/access/audit-trail';
import { downloadRejects, getLoad, listLoads } from '~/services/loads/browse-loads';
import { cleanUp, previewCleanUp } from '~/services/loads/clean-up';
import { compareVersions, versionChanges } from '~/services/loads/compare-versions';
import { getNode } from '~/services/loads/explore';
import { listLeftovers, removeLeftover } from '~/services/loads/leftovers';
import { browseTable } from '~/services/loads/listings';
import { discardVersion, makeCurrent } from '~/services/loads/publish-version';
import { listSchedules, saveSchedule, startDueLoads } from '~/services/loads/schedules';
import { saveMapping } from '~/services/mappings/save-mapping';
import { savePreparer } from '~/services/records/preparers';
import { setTenantCode } from '~/services/settings';
import { describeUpload, getSource, listSources } from '~/services/sources/browse-sources';
import { moveFile, setExcluded } from '~/services/sources/place-files';
import { csv, happening, link, mappingOf, person, team } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

const staff = (count, job = 'Cook') =>
  csv('id,job', ...Array.from({ length: count }, (_, index) => `P${index},${job}`));

async function withSnapshots(first = staff(40), settings = {}) {
  const admin = await workspace();
  const id = await admin.addMapping('hr', { fileType: 'temporal', nodes: [person('job')], ...settings }, first);
  await admin.load();
  const { scope } = admin;
  const people = async (viewpoint = {}) =>
    (await browseTable(scope, { name: 'Person', ...viewpoint })).rows.map(({ ends, cells }) => `${ends} ${cells[2]}`);
  const source = async () => getSource(scope, (await listSources(scope)).find(({ name }) => name === 'hr').id);
  return { ...admin, id, people, source };
}

describe('holds', () => {
  test('a load that ends more than a quarter waits for an administrator, and a quarter does not', async () => {
    const { scope, addFile, load, colleague } = await withSnapshots(staff(48));
    await addFile('hr', '2024-02-01.csv', staff(36));
    expect((await load()).version.state).toBe('current');
    await addFile('hr', '2024-03-01.csv', staff(25));
    expect((await load()).version).toMatchObject({
      number: 3,
      state: 'held',
      holds: ['It would end 11 of the 36 current Person nodes.'],
    });
    expect([(await load()).sameAs.number, (await browseTable(scope, { name: 'Person' })).total]).toEqual([3, 36]);
    await expect(makeCurrent((await colleague()).scope, { number: 3, from: 2 })).rejects.toMatchObject({
      kind: 'forbidden',
    });
    await expect(makeCurrent(scope, { number: 3, from: 1 })).rejects.toMatchObject({ kind: 'stale' });
    await makeCurrent(scope, { number: 3, from: 2 });
    expect((await browseTable(scope, { name: 'Person' })).total).toBe(25);
  });

  test('one node that an unreadable row ends is enough', async () => {
    const { addFile, load } = await withSnapshots();
    await addFile('hr', '2024-02-01.csv', staff(40).replace('P7,Cook', 'P7,Cook,head'));
    expect((await load()).version.holds).toEqual(['2024-02-01.csv has 1 unreadable row, and would end 1 Person node.']);
  });

  test('so is a gap that it leaves in history, in a first load too, and only until that is approved', async () => {
    const damaged = staff(40).replace('P7,Cook', 'P7,Cook,head');
    const hold = (month) => [`2024-0${month}-01.csv has 1 unreadable row, and would end 1 Person node.`];
    const { scope, addMapping, addFile, load } = await workspace();
    await addMapping('hr', { fileType: 'temporal', nodes: [person('job')] });
    const addMonths = async (first, ...files) => {
      for (const [index, file] of files.entries()) await addFile('hr', `2024-0${first + index}-01.csv`, file);
      return (await load()).version;
    };
    expect((await addMonths(1, staff(40), damaged, staff(40, 'Baker'))).holds).toEqual(hold(2));
    await makeCurrent(scope, { number: 1, from: null });
    expect((await addMonths(4, staff(39))).state).toBe('current');
    expect((await addMonths(5, staff(39).replace('P8,Cook', ',Cook'), staff(39, 'Baker'))).holds).toEqual(hold(5));
  });

  test('and so is a relationship that it ends, though both its nodes live on', async () => {
    const members = (second) => csv('id,team', 'A,X', second, 'B,Y');
    const { addFile, load } = await withSnapshots(members('A,Y'), {
      nodes: [person(), team()],
      relations: [link('HELPS')],
    });
    await addFile('hr', '2024-02-01.csv', members('A,Y,oops'));
    expect((await load()).version.holds).toEqual([
      '2024-02-01.csv has 1 unreadable row, and would end 1 HELPS relationship.',
    ]);
  });

  test('a wrong date column holds even the first load', async () => {
    const { addMapping, load } = await workspace();
    const hired = csv('id,hired', ...[1, 2, 3, 4, 5, 6].map((day) => `P${day},2020-01-0${day}`));
    await addMapping('hr', { fileType: 'temporal', eventDate: { column: 'hired' }, nodes: [person()] }, hired);
    expect((await load()).version).toMatchObject({
      state: 'held',
      holds: [expect.stringContaining('mostly end each other')],
    });
  });

  test('a change of type or key is held only if it loses something', async () => {
    const { load, editOntology } = await withSnapshots(csv('id,job', '1,7', '01,x'));
    const holdsAfter = async (...edits) => {
      await editOntology(...edits.map((edit) => ({ op: 'update_property', owner: 'Person', ...edit })));
      return (await load()).version.holds;
    };
    expect(await holdsAfter({ property: 'name', type: 'number' })).toEqual([]);
    expect(await holdsAfter({ property: 'job', type: 'number' })).toEqual([
      'As number, Person.job would lose 1 value.',
    ]);
    expect(await holdsAfter({ property: 'job', type: 'text' }, { property: 'id', type: 'number' })).toEqual([
      expect.stringContaining('1 of Person would be merged'),
    ]);
  });

  test('what was rolled back does not come back by itself', async () => {
    const { scope, addFile, load, people } = await withSnapshots(staff(1));
    await addFile('hr', '2024-02-01.csv', staff(1, 'Chef'));
    await load();
    await makeCurrent(scope, { number: 1, from: 2 });
    expect((await load()).version.holds).toEqual(['It has the same inputs as version 2, which was rolled back.']);
    await discardVersion(scope, 3);
    expect([await people(), (await listLoads(scope, 1)).rows.map(({ version }) => version.state)]).toEqual([
      ['P0 Cook'],
      ['discarded', 'rolled_back', 'current'],
    ]);
  });
});

test('a trial can be explored and then made current, unless another version came first', async () => {
  const { addFile, load, people, colleague } = await withSnapshots(staff(1));
  await addFile('hr', '2024-02-01.csv', staff(1, 'Chef'));
  await load({ isTrial: true });
  await addFile('hr', '2024-03-01.csv', staff(1, 'Lead'));
  await load({ isTrial: true });
  expect([await people(), await people({ version: 3 }), await people({ version: 3, asOf: '2024-02-29' })]).toEqual([
    ['P0 Cook'],
    ['P0 Lead'],
    ['P0 Chef'],
  ]);
  const { scope } = await colleague();
  await makeCurrent(scope, { number: 3, from: 1 });
  expect((await listLoads(scope, 1)).rows.map(({ version }) => version.state)).toEqual([
    'current',
    'outdated',
    'earlier',
  ]);
  await expect(people({ asOf: '2024-02-30' })).rejects.toThrow('is no date');
});

test('a diff goes down to the values, across a rename, and shows what changed only in the past', async () => {
  const { scope, addMapping, addFile, load, editOntology } = await workspace();
  const rows = (...lines) => csv('id,at,job,team', ...lines);
  await addMapping(
    'hr',
    {
      fileType: 'temporal',
      eventDate: { column: 'at' },
      nodes: [person('job'), team()],
      relations: [link('IN')],
      events: [happening('Award')],
    },
    rows('A,2023-02-01,Cook,T', 'B,2023-02-01,Cook,T', 'C,2023-02-01,Cook,T'),
  );
  await load();
  await editOntology(
    { op: 'rename', owner: 'Person', property: 'job', name: 'role' },
    { op: 'rename', owner: 'Person', name: 'Worker' },
  );
  await addFile(
    'hr',
    '2024-02-01.csv',
    rows('A,2023-03-01,Chef,T', 'C,2023-03-01,Cook,T', 'D,2023-03-01,Cook,T', 'C,2023-01-01,Porter,T'),
  );
  await load();
  const pair = { before: 1, after: 2 };
  expect(
    (await compareVersions(scope, pair)).map(({ name, added, changed, ended, history }) => [
      name,
      added,
      changed,
      ended,
      history,
    ]),
  ).toEqual([
    ['Worker', 1, 1, 1, 1],
    ['Team', 0, 0, 0, 1],
    ['IN', 1, 0, 1, 1],
    ['Award', 4, 0, 0, 0],
  ]);
  const changes = async (change, kind = 'nodes', name = 'Worker') => {
    const { properties, rows: found } = await versionChanges(scope, { ...pair, kind, name, change, page: 1 });
    return found.map(({ label, before, after }) => [
      label,
      ...[before, after].map((side) => side.map(({ cells }) => cells[properties.indexOf('role')]).join()),
    ]);
  };
  expect([
    await changes('changed'),
    await changes('ended'),
    await changes('history'),
    await changes('ended', 'edges', 'IN'),
  ]).toEqual([[['A', 'Cook', 'Chef']], [['B', 'Cook', '']], [['C', '', 'Porter']], [['B → T', '', '']]]);
  const { node, timeline } = await getNode(scope, 'Worker', ['B'], () => 1);
  expect([node.isAlive, timeline.map(({ at, what, name = '' }) => `${at.slice(0, 10)} ${what} ${name}`)]).toEqual([
    false,
    [
      '2023-03-01 ends ',
      '2023-03-01 ends IN',
      '2023-02-01 starts ',
      '2023-02-01 happens Award',
      '2023-02-01 starts IN',
    ],
  ]);
});

test('loading one category keeps the others as the current version has them, and a schedule does so when it is due', async () => {
  const { scope, addMapping, addFile, load, people, source, editOntology } = await withSnapshots(staff(1));
  await addMapping('pay', { category: 'Payroll', type: 'auxiliary', nodes: [person('pay')] }, csv('id,pay', 'P0,10'));
  await addFile('hr', '2024-01-01.csv', staff(1, 'Chef'), { onSameDate: 'replace' });
  await moveFile(scope, { id: (await source()).excluded[0].placementId, snapshotTime: '2030-01-01T00:00:00Z' });
  await editOntology({ op: 'rename', owner: 'Person', property: 'job', name: 'role' });

  await expect(saveSchedule(scope, { category: null, cron: '0 0 30 2 *', timeZone: 'UTC' })).rejects.toThrow(
    'is no schedule',
  );
  await saveSchedule(scope, { category: 'Payroll', cron: '30 2 * * *', timeZone: 'Asia/Kolkata' });
  const [{ nextAt }] = await listSchedules(scope);
  await startDueLoads(scope.db, scope.jobs, new Date(Date.parse(nextAt) - 1));
  expect([nextAt.slice(11, 16), (await listLoads(scope, 1)).total]).toEqual(['21:00', 1]);
  const daysLate = new Date(Date.parse(nextAt) + 3 * 86_400_000);
  await Promise.all([startDueLoads(scope.db, scope.jobs, daysLate), startDueLoads(scope.db, scope.jobs, daysLate)]);
  await scope.jobs.settled((await listSchedules(scope))[0].lastLoadId);
  expect([
    (await listLoads(scope, 1)).total,
    (await getNode(scope, 'Person', ['P0'], () => 1)).node.cells.slice(2, 4),
  ]).toEqual([2, ['Cook', '10']]);
  await load();
  expect(await people()).toEqual(['P0 Chef']);
});

test('a date that the source has asks whether to replace or add; restating excludes all before; equal bytes are noticed', async () => {
  const { scope, addFile, upload, source } = await withSnapshots(staff(1));
  const names = async () => (await source()).files.map(({ name }) => name);
  await expect(addFile('hr', '2024-01-01-b.csv', staff(2))).rejects.toThrow('replace or to add');
  await addFile('hr', '2024-01-01-b.csv', staff(2), { onSameDate: 'add' });
  await addFile('hr', '2024-02-01.csv', staff(3));
  const move = { id: (await source()).files[2].placementId, snapshotTime: '2024-01-01T00:00:00Z' };
  await expect(moveFile(scope, move)).rejects.toThrow('replace or to add');
  await moveFile(scope, { ...move, onSameDate: 'replace' });
  expect(await names()).toEqual(['2024-02-01.csv']);
  await addFile('hr', '2024-06-01.csv', staff(4), { restates: true });
  await setExcluded(scope, move.id, false);
  expect(await names()).toEqual(['2024-02-01.csv', '2024-06-01.csv']);
  expect((await describeUpload(scope, (await upload('again.csv', staff(2))).id)).twins).toMatchObject([
    { source: 'hr', name: '2024-01-01-b.csv', isExcluded: true },
  ]);
});

test('what a deleted mapping left stays frozen until it is removed, or a mapping of its source takes its place', async () => {
  const { scope, id, act, addMapping, addFile, load, people, colleague } = await withSnapshots(staff(1));
  await act('delete', id);
  await addFile('hr', '2024-02-01.csv', csv('id,job', 'Q,Chef'), { restates: true });
  const [successor, stranger] = [
    await addMapping('hr', { nodes: [person('job')] }),
    await addMapping('other', { nodes: [team()] }),
  ];
  await load();
  expect(await people()).toEqual(['Q Chef', 'P0 Cook']);
  const [leftover] = await listLeftovers(scope);
  expect(leftover).toMatchObject({ name: 'hr', source: 'hr', feeds: ['Person'], rows: 1 });
  const steward = (await colleague()).scope;
  await expect(removeLeftover(steward, leftover.id)).rejects.toMatchObject({ kind: 'forbidden' });
  await expect(removeLeftover(steward, leftover.id, stranger)).rejects.toThrow('same source');
  await removeLeftover(steward, leftover.id, successor);
  await load();
  expect(await people()).toEqual(['Q Chef']);
});

test('a deleted mapping is frozen as it was last loaded, and what waited with it is discarded', async () => {
  const { scope, id, act, draftOf, addMapping, load, people } = await withSnapshots(
    csv('id,job,other', 'P0,Cook,Baker'),
  );
  const draft = await draftOf(id);
  await saveMapping(scope, { ...draft, mapping: mappingOf('hr', { nodes: [person({ job: 'other' })] }), cardIds: [] });
  const trial = await load({ isTrial: true });
  await act('delete', id);
  expect((await getLoad(scope, trial.id, { page: 1 })).version.state).toBe('discarded');
  await load();
  expect(await people()).toEqual(['P0 Cook']);
  await addMapping('hr', { nodes: [person({ job: 'other' })] });
  await load();
  expect(await people()).toEqual(['P0 Baker']);
});

test('a value that a new type loses anywhere in history holds the load', async () => {
  const { addFile, load, editOntology } = await withSnapshots(staff(1));
  await addFile('hr', '2024-02-01.csv', staff(1, '7'));
  await load();
  await editOntology({ op: 'update_property', owner: 'Person', property: 'job', type: 'number' });
  expect((await load()).version.holds).toEqual(['As number, Person.job would lose 1 value.']);
});

test('a snapshot whose row a transformer failed on does not end that node unasked', async () => {
  const { scope, addFile, load } = await withSnapshots(staff(3));
  const text = 'const transform = (record) => (record.id === "P1" ? null : record)';
  const transformerId = await savePreparer(scope, { kind: 'transformer', name: 'T', description: '', text });
  await addFile('hr', '2024-02-01.csv', staff(3), { transformerId });
  expect((await load()).version.holds).toEqual(['2024-02-01.csv has 1 unreadable row, and would end 1 Person node.']);
});

test('a clean-up frees old versions, and leaves files, the current version and the way back', async () => {
  const { scope, addFile, load, people, source } = await withSnapshots(staff(1, 'Tidied'));
  for (const month of [2, 3]) {
    await addFile('hr', `2024-0${month}-01.csv`, staff(1, `Tidied ${month}`));
    await load();
  }
  const { store } = scope.engine;
  const [originals, preview] = [readdirSync(store.originalsFolder), await previewCleanUp(scope, { keep: 1 })];
  const stopping = { keptHere: () => ({ ...scope.jobs.keptHere(), runnerId: 'gone' }), wake() {}, async settled() {} };
  await expect(cleanUp({ ...scope, jobs: stopping }, { keep: 2 })).rejects.toThrow('The server is stopping');
  expect([preview.versions, preview.bytes > 0, await cleanUp(scope, { keep: 1 })]).toEqual([1, true, preview]);
  expect((await listAudit(scope, { action: 'version.clean-up', page: 1 })).rows).toMatchObject([
    { author: 'Admin', subject: 'all but 1' },
  ]);
  expect([
    readdirSync(store.originalsFolder),
    await Promise.all((await source()).files.map(({ table }) => store.has(tableKey(table.id)))),
  ]).toEqual([originals, [true, true, true]]);
  await expect(makeCurrent(scope, { number: 1, from: 3 })).rejects.toThrow('cleaned up');
  expect((await getLoad(scope, (await listLoads(scope, 1)).rows[2].id, { page: 1 })).version.nodes).toBe(1);
  expect((await load()).sameAs.number).toBe(3);
  await makeCurrent(scope, { number: 2, from: 3 });
  expect([await people(), await people({ asOf: '2024-01-15' })]).toEqual([['P0 Tidied 2'], ['P0 Tidied']]);
});

test('rejects download by cause, as text that no spreadsheet runs, and another tenant’s rows are among them', async () => {
  const { scope, addMapping, load } = await workspace();
  await addMapping('hr', { tenantColumn: 'org', nodes: [person('pay')] }, csv('org,id,pay', 'us,A,=1+1', '@them,B,2'));
  expect((await load()).failure.message).toContain('no tenant code');
  await setTenantCode(scope, 'us');
  const { id } = await load();
  const lines = async (cause) =>
    (await text((await downloadRejects(scope, id, cause)).body))
      .trim()
      .split('\n')
      .map((line) => line.split(',').slice(2, 6).join());
  expect(await lines({})).toEqual(['row,column,value,code', "2,pay,'=1+1,bad_value", "3,org,'@them,wrong_tenant"]);
  expect(await lines({ code: 'wrong_tenant' })).toHaveLength(2);
});

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { unzipSync } from 'fflate';
import { parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { workbook } from '~/bench/workbook';
import { entriesIn } from '~/engine/folder/zip';
import { readRows } from '~/engine/intake/preview';
import { erasureTargetSchema, redact, wordsOf } from '~/engine/model/erasure';
import { asMappingColumn } from '~/engine/model/table';
import { Prisma } from '~/prisma/generated/client';
import { currentConversation } from '~/services/copilot/conversations';
import { listErasures, previewErasure, startErasure } from '~/services/erasure/erasures';
import { getNode } from '~/services/loads/explore';
import { browseTable } from '~/services/loads/listings';
import { listMappings } from '~/services/mappings/browse-mappings';
import { saveMapping } from '~/services/mappings/save-mapping';
import { exportProject } from '~/services/project/export-project';
import { importProject } from '~/services/project/import-project';
import { savePreparer } from '~/services/records/preparers';
import { getRecords } from '~/services/records/records';
import { startRecordsJob } from '~/services/records/records-job';
import { isPostgres } from '~/services/runtime/database';
import { setTenantCode } from '~/services/settings';
import { detectColumns, listSources } from '~/services/sources/browse-sources';
import { answerQuestion } from '~/services/sources/change-source';
import { readSource } from '~/services/sources/read-sources';
import { boss, csv, link, PEOPLE, person, reading, team, typed } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

const subject = (key, more = {}) =>
  erasureTargetSchema.parse({ kind: 'subject', entity: 'Person', key: [key], ...more });

async function erase({ scope }, target, digest?) {
  const preview = await previewErasure(scope, target);
  await scope.jobs.settled(await startErasure(scope, { target, digest: digest ?? preview.digest }));
  return { preview, ...(await listErasures(scope, 1)).rows[0] };
}

/** The files that still have the text: the workspace's tables and originals, unpacked, and the database's own bytes. */
async function filesWith({ scope }, pattern) {
  const { root } = scope.engine.store.options;
  const database = join(root, '..', '..', 'mapwright.db');
  const found = [];
  if (isPostgres(scope.db))
    for (const model of Object.keys(Prisma.ModelName))
      if (pattern.test(JSON.stringify(await scope.db.$queryRawUnsafe(`SELECT t::text FROM "${model}" t`))))
        found.push(model);
  for (const path of [
    ...(isPostgres(scope.db) ? [] : [database, `${database}-wal`]),
    ...[...(await entriesIn(root)).values()].map((entry) => entry.path),
  ]) {
    // Closing the database's file in this process would drop SQLite's locks on it.
    const bytes = execFileSync('cat', [path], { maxBuffer: 1e9 });
    const text = path.endsWith('.parquet')
      ? JSON.stringify(await parquetReadObjects({ file: new Uint8Array(bytes).buffer }), (_, value) =>
          typeof value === 'bigint' ? `${value}` : value,
        )
      : bytes.toString('latin1', 0, 2) === 'PK'
        ? Buffer.concat(Object.values(unzipSync(bytes))).toString()
        : String(bytes);
    if (pattern.test(text)) found.push(path);
  }
  return found;
}

const keysIn = async ({ scope }, version?, name = 'Person') =>
  (await browseTable(scope, { name, version })).rows.map(({ ends }) => ends[0].join()).sort();

test('a subject goes from every file, version, reject, sample, attachment and chat, and all else stays', async () => {
  const admin = await workspace();
  const { scope } = admin;
  const header = 'id,name,pay,team,boss,private';
  const staff = {
    nodes: [person('name', 'pay'), team(), boss()],
    relations: [link('IN'), link('REPORTS_TO', 'boss')],
    filter: 'column("team") != "Left"',
  };
  const january = csv(header, 'QX71,Quillon Vex,qx-unreadable,T1,,qx-diagnosis', 'B,Bo,2,T1,QX71,kept', 'C,Cy,3,T2,B,');
  const id = await admin.addMapping('hr', staff, january);
  const draft = await admin.draftOf(id);
  const columns = (await detectColumns(scope, { source: 'hr' })).map(asMappingColumn);
  await saveMapping(scope, { ...draft, mapping: { ...draft.mapping, columns }, cardIds: [] });
  await admin.load();
  await admin.addFile(
    'hr',
    '2024-02-01.csv',
    csv(header, 'QX71,Quillon Vex,9,Left,,', 'QX71,too,many,cells,for,the,header', 'D,Di,4,T2,,'),
    { validates: true },
  );
  await admin.addFile('hr', '2024-03-01.csv', csv(header, 'E,Ed,5,T2,,'));
  await admin.addMapping('old', { nodes: [person('job')] }, csv('id,job', 'QX71,qx-juggler', 'C,Cook'));
  await admin.load();
  await admin.act('delete', (await listMappings(scope, { search: 'old', page: 1 })).rows[0].id);
  await admin.ask('Map this file. Why is quillon vex (QX71) paid less than Bo?', {
    file: ['chat.csv', csv('who,about', 'QX71,qx-gossip')],
  });
  await admin.ask('Add the columns', { file: ['hr.csv', january] });
  const everywhere = /QX71|Quillon|qx-/i;
  expect((await filesWith(admin, everywhere)).length).toBeGreaterThan(10);

  const { preview, outcome } = await erase(
    admin,
    subject('QX71', { elsewhere: [{ source: 'hr', column: 'id', treatment: 'row' }] }),
  );
  expect(preview).toMatchObject({
    files: [
      { name: '2024-01-01.csv', source: 'hr', fate: 'changed', rows: 1, references: 1 },
      { name: '2024-02-01.csv', rows: 2, references: 0 },
      { source: 'old', rows: 1 },
      { name: 'chat.csv', fate: 'removed' },
      { name: 'hr.csv', fate: 'removed' },
    ],
    elsewhere: [
      { source: 'hr', column: 'id', rows: 1 },
      { source: 'hr', column: null, treatment: 'row', rows: 1 },
    ],
    versions: [1, 2],
  });
  expect(outcome).toEqual({ summary: 'One Person: 4 rows in 5 files', cleanedUp: [] });
  expect(await filesWith(admin, everywhere)).toEqual([]);
  expect([await keysIn(admin, 1), await keysIn(admin)]).toEqual([
    ['B', 'C'],
    ['B', 'C', 'D', 'E'],
  ]);
  const { node, neighbours } = await getNode(scope, 'Person', ['C'], () => 1);
  expect([node.cells, node.origins[1].row, neighbours.filter(({ total }) => total).length]).toEqual([
    ['C', 'Cy', 'Cook', '3', null],
    4,
    2,
  ]);
  expect((await currentConversation(scope)).messages[0]).toMatchObject({
    text: 'Map this file. Why is [erased] ([erased]) paid less than Bo?',
    attachments: [{ problem: 'This file was erased.' }],
  });
  expect((await admin.draftOf(id)).mapping.columns[1].samples).toEqual(['Bo', 'Cy']);
  expect((await admin.load()).version).toMatchObject({ state: 'current', nodes: 6, rejects: 0 });
});

test('it finds a subject through a typed key, a formula, a transformer, a match on a property and an unread sheet', async () => {
  const admin = await workspace({
    ...PEOPLE,
    entities: PEOPLE.entities.map((entity) =>
      entity.name === 'Person' ? { ...entity, properties: typed({ id: 'number', name: 'text', job: 'text' }) } : entity,
    ),
  });
  const { scope } = admin;
  await admin.addMapping('hr', { nodes: [person('name')] }, csv('id,name', '004242,Wystan Orr', '8,Bo'));
  const transformerId = await savePreparer(scope, {
    kind: 'transformer',
    name: 'Code',
    description: '',
    text: 'const transform = (r) => ({ code: "P-" + r.no, job: r.work })',
  });
  await admin.addFile('jobs', 'a.csv', csv('no,work', '4242,wy-falconer', '8,Cook'), { transformerId });
  await admin.addMapping('jobs', {
    nodes: [{ ...person(), properties: { id: { formula: 'splitPart(column("code"), "-", 2)' }, ...reading('job') } }],
  });
  const lead = {
    id: 'person',
    entity: 'Person',
    action: 'match',
    match: { property: 'name', rule: 'ignore-case' },
    properties: reading({ name: 'lead' }),
  };
  await admin.addMapping(
    'teams',
    { nodes: [team(), lead], relations: [link('HELPS', 'team', 'share')] },
    csv('team,lead,share', 'T1,WYSTAN ORR,0.31415', 'T2,Bo,1'),
  );
  await admin.addFile(
    'book',
    'book.xlsx',
    workbook({
      Teams: [['team'], ['T3']],
      Pay: [
        ['id', 'note'],
        [4242, 'wy-garnished'],
      ],
    }),
  );
  await admin.load();

  expect((await erase(admin, subject('4242'))).failure).toBeUndefined();
  expect(await filesWith(admin, /Wystan|wy-|P-4242|0\.31415/i)).toEqual([]);
  expect([await keysIn(admin), await keysIn(admin, undefined, 'Team')]).toEqual([['8'], ['T1', 'T2']]);
  const {
    files: [file],
  } = await readSource(scope.db, { workspaceId: scope.actor.workspaceId, name: 'jobs' });
  await startRecordsJob(scope, { placementId: file.placementId, action: 'reprocess', transformerId });
  await admin.load();
  expect(
    (await getRecords(scope, file.placementId, 'all', 1)).rows.map(({ row, processed }) => [row, processed]),
  ).toEqual([[3, ['P-8', 'Cook']]]);
});

test('an equal key of something else stays, and what no mapping explains is the administrator’s choice', async () => {
  const admin = await workspace();
  const parties = csv('kind,id,note', 'person,K900,a', 'team,K900,b', 'team,T2,ask K900', 'team,T3,ask K9001');
  await admin.addMapping('parties', { nodes: [person()], filter: 'column("kind") == "person"' }, parties);
  await admin.addMapping('teams', {
    source: 'parties',
    nodes: [team({ properties: reading({ code: 'id', name: 'note' }) })],
    filter: 'column("kind") == "team"',
  });
  await admin.addMapping(
    'gone',
    { type: 'correction', correction: 'delete-subjects', subjects: reading('entity', 'key') },
    csv('entity,key', 'Person,K900'),
  );
  await admin.addFile('unmapped', 'a.csv', csv('staff,pay', 'k900,1', 'B,2'));
  await admin.load();
  const elsewhere = [
    { source: 'parties', column: 'note', treatment: 'cell' },
    { source: 'unmapped', column: 'staff', treatment: 'row' },
  ];
  expect((await erase(admin, subject('K900', { elsewhere }))).failure.message).toContain(
    'Say what to do where “id” of “parties” has the key',
  );
  const { preview } = await erase(
    admin,
    subject('K900', { elsewhere: [...elsewhere, { source: 'parties', column: 'id', treatment: 'keep' }] }),
  );
  expect(
    preview.elsewhere.map(({ source, column, treatment, rows, isDeletionList }) => [
      source,
      column,
      treatment,
      rows,
      isDeletionList,
    ]),
  ).toEqual([
    ['parties', 'id', 'keep', 1, false],
    ['parties', 'note', 'cell', 1, false],
    ['gone', 'key', 'keep', 1, true],
    ['unmapped', 'staff', 'row', 1, false],
  ]);
  expect((await browseTable(admin.scope, { name: 'Team' })).rows.map(({ cells }) => cells).sort()).toEqual([
    ['K900', 'b'],
    ['T2', null],
    ['T3', 'ask K9001'],
  ]);
  expect((await listSources(admin.scope)).map(({ rows }) => rows)).toEqual([1, 3, 1]);
});

test('other people keep their rows and cells: a manager’s reports, another tenant’s namesake, an equal number', async () => {
  const admin = await workspace();
  const { scope } = admin;
  await setTenantCode(scope, 'PT');
  const transformerId = await savePreparer(scope, {
    kind: 'transformer',
    name: 'Same',
    description: '',
    text: 'const transform = (r) => r',
  });
  const rows = ['7,Mgx Boss,,1,PT,mgx-private', '7,Xu,,1,ES,', 'B,Bo,7,7,PT,', 'C,Cy,7,2,PT,'];
  await admin.addFile('hr', '2024-01-01.csv', csv('id,name,boss,pay,office,private', ...rows), { transformerId });
  await admin.addMapping('hr', { nodes: [person('name', 'pay')], tenantColumn: 'office' });
  await admin.addMapping('managers', { source: 'hr', nodes: [{ ...person(), properties: reading({ id: 'boss' }) }] });
  await admin.addFile(
    'titled',
    'a.csv',
    csv('Exported for mgx-title,7', '', 'team,name,size', 'T1,One,10', 'T2,Two,20'),
  );
  await erase(
    admin,
    subject('7', { elsewhere: ['id', 'pay'].map((column) => ({ source: 'hr', column, treatment: 'keep' })) }),
  );
  const [{ staged, table }] = (await readSource(scope.db, { workspaceId: scope.actor.workspaceId, name: 'hr' })).files;
  for (const own of [staged, table])
    expect((await scope.engine.read((session) => readRows(session, own))).map(({ cells }) => cells.join())).toEqual([
      '7,Xu,,1,ES,',
      'B,Bo,,7,PT,',
      'C,Cy,,2,PT,',
    ]);
  expect(await filesWith(admin, /mgx/i)).toEqual([]);
});

test('looking at the differences of an old export brings nothing back', async () => {
  const admin = await workspace();
  await admin.addMapping('hr', { nodes: [person('name')] }, csv('id,name', 'OE12,oe-name', 'B,Bo'));
  const zip = Buffer.concat(await (await exportProject(admin.scope, true)).toArray());
  await erase(admin, subject('OE12'));
  const { changes, digest } = await importProject(admin.scope, [zip]);
  await importProject(admin.scope, [zip], digest);
  expect([changes, await filesWith(admin, /OE12|oe-name/)]).toEqual([[], []]);
});

test('a whole batch goes from old versions too, and another workspace keeps its own copy of the file', async () => {
  const [admin, other] = [await workspace(), await workspace()];
  const wrong = csv('id,name', 'A,Ana', 'ZB1,zb-stranger');
  for (const one of [admin, other]) {
    await one.addMapping('hr', { nodes: [person('name')] }, csv('id,name', 'A,Ana'));
    await one.addFile('hr', '2024-02-01.csv', wrong);
    await one.load();
  }
  await admin.addFile('hr', '2024-03-01.csv', csv('id,name', 'C,Cy'));
  await admin.load();
  await admin.ask('Is Ana or zb-stranger in it?', { file: ['again.csv', wrong] });
  await admin.ask('And in this?', { file: ['wider.csv', 'Name;Note;Id\r\nZB-Stranger ;x;ZB1\r\n'] });
  const sheets = {
    About: [['Staff'], ['February']],
    Staff: [
      ['no', 'who'],
      ['ZB1', 'zb-stranger'],
    ],
  };
  await admin.upload('resaved.xlsx', workbook(sheets));
  await admin.upload('stays.csv', csv('id,name', 'A,Ana', 'N,New'));
  const [{ id: sourceId }] = await listSources(admin.scope);
  const { preview, outcome } = await erase(admin, { kind: 'batch', sourceId, snapshotTime: '2024-02-01T00:00:00Z' });
  expect(preview.files.map(({ name }) => name)).toEqual(['2024-02-01.csv', 'again.csv', 'wider.csv', 'resaved.xlsx']);
  expect([outcome.summary, await filesWith(admin, /ZB1|zb-/i)]).toEqual(['A batch of hr: 2 rows in 4 files', []]);
  expect([await keysIn(admin, 1), await keysIn(admin), await keysIn(other)]).toEqual([['A'], ['A', 'C'], ['A', 'ZB1']]);
  expect((await currentConversation(admin.scope)).messages[0].text).toBe('Is Ana or [erased] in it?');
  expect((await admin.load()).sameAs.number).toBe(2);
});

test('a batch’s copy is known with its dates respelled, and a file that only shares some values with it is none', async () => {
  const admin = await workspace();
  const sourceId = await admin.addFile('hr', '2024-02-01.csv', csv('id,name,born', '1,Ana,1990-02-01'));
  await admin.upload('respelled.csv', csv('id,name,born', '1,Ana,2/1/90'));
  await admin.upload('teams.csv', csv('id,name,size', '1,Sales,4'));
  const { files } = await previewErasure(admin.scope, {
    kind: 'batch',
    sourceId,
    snapshotTime: '2024-02-01T00:00:00Z',
  });
  expect(files.map(({ name }) => name)).toEqual(['2024-02-01.csv', 'respelled.csv']);
});

const UNREADABLE = [['sum'], [{ xml: '><f>1+1</f>' }]];

test('a batch takes a workbook with an unreadable sheet only if another sheet is a copy, or it is chosen', async () => {
  const admin = await workspace();
  const sourceId = await admin.addFile('hr', '2024-02-01.csv', csv('id,name', 'UW1,Ana'));
  const budget = (item) => ({ Budget: [['item'], [item]], Sums: UNREADABLE });
  const kept = await admin.upload('kept.xlsx', workbook(budget('uw-desks')));
  const chosen = await admin.upload('chosen.xlsx', workbook(budget('uw-chairs')));
  const staff = [
    ['id', 'name'],
    ['UW1', 'Ana'],
  ];
  await admin.upload('copy.xlsx', workbook({ ...budget('lamps'), Staff: staff }));
  const target = { kind: 'batch', sourceId, snapshotTime: '2024-02-01T00:00:00Z' };
  expect(await previewErasure(admin.scope, target)).toMatchObject({
    files: [{ name: '2024-02-01.csv' }, { name: 'copy.xlsx' }],
    unsearched: [{ id: kept.id, name: 'kept.xlsx' }, { id: chosen.id }],
  });
  await erase(admin, { ...target, distrustedIds: [chosen.id] });
  expect(await filesWith(admin, /UW1|uw-chairs/)).toEqual([]);
  expect((await filesWith(admin, /uw-desks/)).some((path) => path.includes('originals'))).toBe(true);
});

test('a subject takes no workbook for an unreadable sheet alone, unless it is chosen', async () => {
  const admin = await workspace();
  await admin.addMapping('hr', { nodes: [person()] }, csv('id', 'UV1', 'B'));
  await admin.addFile('budget', 'placed.xlsx', workbook({ Budget: [['item'], ['desks']], Sums: UNREADABLE }));
  await admin.upload('loose.xlsx', workbook({ Budget: [['item'], ['chairs']], Sums: UNREADABLE }));
  const { files, unsearched } = await previewErasure(admin.scope, subject('UV1'));
  expect([files, unsearched]).toMatchObject([
    [{ source: 'hr' }],
    [{ name: 'placed.xlsx', source: 'budget' }, { name: 'loose.xlsx' }],
  ]);
  const { preview, failure } = await erase(admin, subject('UV1', { distrustedIds: unsearched.map(({ id }) => id) }));
  expect([failure, preview.files]).toMatchObject([
    undefined,
    [{ source: 'hr' }, { name: 'placed.xlsx', fate: 'changed', rows: 0 }, { name: 'loose.xlsx', fate: 'removed' }],
  ]);
});

test('nothing goes if the files changed since the confirmation, or the graph could not be made without the rows', async () => {
  const admin = await workspace();
  await admin.addMapping('hr', { nodes: [person('born')] }, csv('id,born', 'YK55,25/12/1990', 'B,01/02/1990'));
  await admin.load();
  const { digest } = await previewErasure(admin.scope, subject('YK55'));
  await admin.addFile('hr', '2024-02-01.csv', csv('id,born', 'YK55,'));
  expect((await erase(admin, subject('YK55'), digest)).failure.message).toContain('changed after the confirmation');
  expect((await erase(admin, subject('YK55'))).failure.message).toMatch(/^Nothing was erased.*dateOrder/s);
  expect([await keysIn(admin), JSON.stringify(await admin.scope.db.job.findMany()).includes('YK55')]).toEqual([
    ['B', 'YK55'],
    false,
  ]);
  await answerQuestion(admin.scope, 'hr', { dateOrder: 'dmy' });
  await erase(admin, subject('YK55'));
  expect([await keysIn(admin), await filesWith(admin, /YK55|25\/12/)]).toEqual([['B'], []]);
});

test('redacting takes whole phrases in any case and punctuation, and leaves every other text as it is', async () => {
  expect(redact('Ana Silva, “ana.silva”, Anabel, Silva', new Set(['ana silva', 'ana']))).toBe(
    '[erased], “[erased]”, Anabel, Silva',
  );
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      expect(redact(text, new Set(['no such phrase']))).toBe(text);
      expect(wordsOf(redact(`${text} Wystan  Orr.`, new Set(['wystan orr'])))).toEqual([...wordsOf(text), 'erased']);
    }),
  );
});

import { workbook } from '~/bench/workbook';
import { csv, fillPay, happening, LEVELS, levels, link, mappingOf, PEOPLE, person, reading, team } from './documents';

/** Gives a server's empty workspace all that makes a graph differ from what its files alone would give, and loads it. */
export async function fillWithHistory(client) {
  const run = (name, input?) => client.command(name, input);
  const filesOf = async (name) =>
    (
      await run(
        'getSource',
        (await run('listSources')).rows.find((source) => source.name === name),
      )
    ).files;
  const add = async (source, name, content, { snapshotTime, layout, ...more } = {}) => {
    const upload = await client.upload(name, content);
    const { id } = layout ? await run('restage', { id: upload.id, layout }) : upload;
    return run('addFiles', { source, files: [{ id, snapshotTime }], ...more });
  };
  const map = (name, parts) => run('saveMapping', { mapping: mappingOf(name, parts) });
  await run('saveOntology', {
    ontology: {
      ...PEOPLE,
      entities: [...PEOPLE.entities, { name: 'Note', properties: [{ name: 'text', type: 'text' }] }],
    },
    baseRevision: 0,
  });
  await run('setTenantCode', { tenantCode: 'PT' });

  const header = 'id,name,job,team,born,office';
  const staff = 'HR/staff: all?';
  const id = await add(
    staff,
    'staff.csv',
    csv(header, 'A,Ana,L1,T1,01/02/1990,PT', 'B,Bo,L2,T1,never,PT', 'X,Xu,L1,T1,,ES', 'GONE1,Gil,L1,T2,,PT'),
    { snapshotTime: '2024-01-31T09:30:00Z' },
  );
  await add(staff, 'staff.csv', csv(header, 'A,Wrong,L1,T9,,PT'), { snapshotTime: '2024-02-29T00:00:00Z' });
  await add(staff, 'staff.csv', csv(header, 'A,Ana,L2,T2,01/02/1990,PT'), {
    snapshotTime: '2024-02-29T00:00:00Z',
    onSameDate: 'replace',
  });
  await run('saveSettings', { id, revision: 1, settings: { dateOrder: 'dmy' } });
  await map(staff, {
    fileType: 'temporal',
    tenantColumn: 'office',
    nodes: [person('name', 'job', 'born'), team()],
    relations: [link('IN')],
  });

  await add(
    'levels',
    'levels.xlsx',
    workbook({
      About: [['Pay levels']],
      Levels: LEVELS.trim()
        .split('\n')
        .map((line) => line.split(',')),
    }),
    { layout: { sheet: 'Levels' } },
  );
  await map('levels', levels());
  await run('saveRules', { rules: [fillPay()], baseRevision: 0 });

  const transformer = {
    kind: 'transformer',
    name: 'Stamp',
    text: 'const transform = (r) => ({ ...r, reason: "first " + Math.random() })',
  };
  const transformerId = await run('savePreparer', transformer);
  const importerId = await run('savePreparer', { kind: 'importer', name: 'a/b', entity: 'Person', text: 'who=id' });
  await add('awards', '2024-01-15.csv', csv('who,day', 'A,2024-02-01', 'B,2024-02-02'), { importerId, transformerId });
  await map('awards', {
    type: 'auxiliary',
    eventDate: { column: 'day' },
    nodes: [person()],
    events: [happening('Award', 'reason')],
  });
  await run('lockRecords', { placementId: (await filesOf('awards'))[0].id, rows: [2], isLocked: true });

  await add('notes', '2024-01-01.csv', csv('text', 'Kept by a deleted mapping'), { transformerId });
  const notes = await map('notes', {
    nodes: [{ id: 'note', entity: 'Note', action: 'create', properties: reading({ text: 'reason' }) }],
  });
  await client.load();
  await run('deleteMapping', notes);
  await run('savePreparer', {
    ...transformer,
    text: transformer.text.replace('first', 'second'),
    saved: { id: transformerId, revision: 1 },
  });
  for (const [{ id: placementId }, more] of [
    [(await filesOf('awards'))[0], { importerId }],
    [(await filesOf('notes'))[0], {}],
  ])
    await run('processRecords', { placementId, action: 'reprocess', transformerId, ...more });
  await add('notes', '2024-06-01.csv', csv('text', 'Came after the deletion'));
  await client.load();

  const target = { kind: 'subject', entity: 'Person', key: ['GONE1'] };
  await run('startErasure', { target, digest: (await run('previewErasure', { target })).digest });
  await client.load();
}

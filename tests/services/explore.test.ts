import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { applyEdits } from '~/engine/model/apply-edits';
import { findAnything } from '~/services/find';
import { getHome } from '~/services/home';
import { getNeighbours } from '~/services/loads/explore';
import { browseTable, downloadTable, searchGraph } from '~/services/loads/listings';
import { previewGraph } from '~/services/mappings/picture-draft';
import { saveMapping } from '~/services/mappings/save-mapping';
import { boss, csv, happening, link, mappingOf, person, team } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const newWorkspace = await testWorkspaces();
const admin = await newWorkspace();
const { scope } = admin;
const PARTS = {
  nodes: [person('name', 'pay', 'born'), team(), boss()],
  relations: [link('IN'), link('REPORTS_TO', 'boss')],
};
const crowd = Array.from({ length: 12 }, (_, index) => `X${index},Extra,,,T2,`);
await admin.addMapping(
  'hr',
  PARTS,
  csv(
    'id,name,pay,born,team,boss',
    'A,al,-5,1990-01-01,T1,',
    'B,=Bo,30,1985-06-01,T1,A',
    'C,Cy,x,2000-01-01,T2,A',
    ...crowd,
  ),
);
await admin.addMapping(
  'awards',
  { nodes: [person()], events: [happening('Award', 'reason')], eventDate: { column: 'on' } },
  csv('id,on,reason', 'A,2024-02-01,Tea', 'B,2024-03-01,Cake'),
);
await admin.load();

const labels = async (request) =>
  (await browseTable(scope, { name: 'Person', ...request })).rows
    .map(({ label }) => label)
    .filter((label) => label !== 'Extra')
    .join();

test.each([
  [[['pay', 'least', '0']], '=Bo'],
  [[['pay', 'unknown', '']], 'Cy'],
  [[['pay', 'not', '30']], 'al,Cy'],
  [
    [
      ['born', 'most', '1990-01-01'],
      ['name', 'contains', 'AL'],
    ],
    'al',
  ],
  [[['name', 'is', "' OR TRUE --"]], ''],
  [[['born', 'is', 'no date']], ''],
])('the filters %j leave %s', async (filters, expected) => expect(await labels({ filters })).toBe(expected));

test('a sort goes by type, ignores case, and keeps unknowns last', async () => {
  expect(await labels({ sort: { column: 'pay', isDescending: true } })).toBe('=Bo,al,Cy');
  expect(await labels({ sort: { column: 'name', isDescending: true } })).toBe('Cy,al,=Bo');
  expect(await labels({ sort: { column: 'shoe' } })).toBe('al,=Bo,Cy');
  await expect(labels({ filters: [['shoe', 'known', '']] })).rejects.toThrow('no column “shoe”');
});

test('edges and events are tables too, as of a date', async () => {
  const edges = await browseTable(scope, { kind: 'edges', name: 'REPORTS_TO', filters: [['from id', 'is', 'B']] });
  expect(edges).toMatchObject({ entities: ['Person', 'Person'], rows: [{ ends: [['B'], ['A']] }] });
  const events = await browseTable(scope, { kind: 'events', name: 'Award', asOf: '2024-02-15' });
  expect(events.rows.map(({ cells }) => cells)).toEqual([['A', '2024-02-01T00:00:00Z', 'Tea']]);
});

test('an export has what the table shows, and text in it stays text', async () => {
  const request = { name: 'Person', filters: [['pay', 'known', '']], sort: { column: 'pay', isDescending: true } };
  expect(await text(await downloadTable(scope, request))).toBe(
    csv('id,name,job,pay,born', "B,'=Bo,,30,1985-06-01", 'A,al,,-5,1990-01-01'),
  );
});

test('a search looks in every entity, and the palette only where the person may', async () => {
  expect((await searchGraph(scope, '1')).map(({ entity, total }) => `${entity} ${total}`)).toEqual([
    'Person 3',
    'Team 1',
  ]);
  expect(await searchGraph(scope, 'extra x11')).toMatchObject([{ total: 1 }]);
  expect(await searchGraph(scope, 'cy', { asOf: '2020-01-01' })).toEqual([]);
  expect((await findAnything(scope, 'cy')).nodes).toHaveLength(1);
  expect((await findAnything((await admin.colleague({ data: 'none' })).scope, 'cy')).nodes).toEqual([]);
  expect(await findAnything((await admin.colleague({ sources: 'none' })).scope, 'hr')).toMatchObject({
    mappings: [],
    sources: [{ name: 'hr' }],
  });
});

test('a node’s neighbours come a page at a time', async () => {
  const request = { entity: 'Team', key: ['T2'], viewpoint: {} };
  const [first] = await getNeighbours(scope, request);
  const [rest] = await getNeighbours(scope, {
    ...request,
    group: { relationship: 'IN', direction: 'in', offset: first.rows.length },
  });
  expect([first.total, new Set([...first.rows, ...rest.rows].map(({ key }) => key[0])).size]).toEqual([13, 13]);
});

test('a half-finished draft is drawn from its first rows', async () => {
  const unfinished = { id: 'other', entity: 'Team', properties: {} };
  const mapping = mappingOf('new', { ...PARTS, source: 'hr', nodes: [...PARTS.nodes, unfinished] });
  const { nodes, edges } = await previewGraph(scope, { mapping });
  const labelOf = (id) => nodes.find((node) => node.id === id).label;
  expect(edges.map(({ from, relationship, to }) => `${labelOf(from)} ${relationship} ${labelOf(to)}`)).toEqual(
    expect.arrayContaining(['al IN T1', '=Bo REPORTS_TO al', 'Cy IN T2']),
  );
  expect(nodes).toHaveLength(8);
});

test('Home lists what needs attention, as far as the person may see it', async () => {
  await admin.editOntology({ op: 'remove', owner: 'Award' });
  const texts = async (who) => (await getHome(who.scope)).attention.map((item) => item.text);
  expect(await texts(admin)).toEqual(
    expect.arrayContaining(['1 mapping is invalid.', 'The current version has 1 reject.']),
  );
  expect(await texts(await admin.colleague({ sources: 'none' }))).toEqual(['The current version has 1 reject.']);
});

test('Home offers first steps to whoever can take them, and a disabled mapping blocks nothing', async () => {
  const empty = await newWorkspace(null);
  const isFirstRun = async (grants) => (await getHome((await empty.colleague(grants)).scope)).isFirstRun;
  expect([await isFirstRun({}), await isFirstRun({ ontology: 'read' })]).toEqual([true, false]);
  const draft = await empty.draftOf(await empty.addMapping('hr', { nodes: [person()] }));
  const blocking = async () => (await getHome(empty.scope)).attention.map(({ isBlocking }) => isBlocking);
  expect(await blocking()).toEqual([true]);
  await saveMapping(empty.scope, {
    ...draft,
    mapping: applyEdits(draft.mapping, [{ op: 'set', enabled: false }]),
    cardIds: [],
  });
  expect(await blocking()).toEqual([false]);
});

test('the palette finds nodes as of the date on screen', async () => {
  const workspace = await newWorkspace();
  await workspace.addMapping('hr', { nodes: [person('name')] }, csv('id,name', 'A,Alma'));
  await workspace.load();
  const found = async (asOf) => (await findAnything(workspace.scope, 'alma', { asOf })).nodes.length;
  expect([await found('2023-12-31'), await found('2024-01-01')]).toEqual([0, 1]);
});

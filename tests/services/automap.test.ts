import { afterEach, expect, test } from 'vitest';
import { rerank } from '~/copilot/rerank';
import { emptyMapping } from '~/engine/model/mapping';
import { saveModel, setSharesSamples } from '~/services/copilot/model-settings';
import { automapDraft, suggestForDraft } from '~/services/mappings/automap-draft';
import { saveMapping } from '~/services/mappings/save-mapping';
import { tryDraft } from '~/services/mappings/try-draft';
import { csv, reading } from '../support/documents';
import { calls, fails, says, startModelServer } from '../support/model-server';
import { testWorkspaces } from '../support/workspace';

const text = (...names) => names.map((name) => ({ name, type: 'text' }));
const FLEET = {
  entities: [
    {
      name: 'Truck',
      key: ['plate'],
      properties: [...text('plate', 'model', 'depot'), { name: 'fuel', type: 'enum', values: ['Diesel', 'Electric'] }],
    },
    { name: 'Trip', key: ['trip_id'], properties: text('trip_id', 'cargo') },
  ],
  relationships: [{ name: 'MADE_WITH', from: 'Trip', to: 'Truck', cardinality: 'one', properties: [] }],
  events: [],
};
const TRUCKS = csv('Plate,Model,Fuel,Garage', 'AB-1,Hauler,D,North', 'AB-2,Hauler,elec,South', 'AB-3,Mule,steam,North');

const newWorkspace = await testWorkspaces();
const servers = [];
afterEach(() => servers.splice(0).map((server) => server.close()));

async function drafting(admin, source, content) {
  await admin.addFile(source, 'file.csv', content);
  return { mapping: emptyMapping(source) };
}

const targetsFor = async ({ scope }, draft) =>
  (await suggestForDraft(scope, { draft })).suggestions.map(({ target }) => target);

test('the person’s choices become a draft that loads, with an enum’s spellings translated', async () => {
  const admin = await newWorkspace(FLEET);
  const draft = await drafting(admin, 'fleet', TRUCKS);
  const { entity, suggestions } = await suggestForDraft(admin.scope, { draft });
  expect([entity, ...suggestions.map(({ target }) => target)]).toEqual([
    'Truck',
    'Truck.plate',
    'Truck.model',
    'Truck.fuel',
    null,
  ]);
  expect(suggestions[2].candidates[0].values).toEqual([
    { cell: 'D', value: 'Diesel' },
    { cell: 'elec', value: 'Electric' },
    { cell: 'steam', value: null },
  ]);
  const { mapping } = await automapDraft(admin.scope, {
    draft,
    choices: [
      ['model', null],
      ['garage', 'Truck.depot'],
    ],
  });
  expect(Object.keys(mapping.nodes[0].properties)).toEqual(['plate', 'fuel', 'depot']);
  expect((await tryDraft(admin.scope, { mapping })).problems).toMatchObject([{ code: 'bad_value', count: 1 }]);
  expect(await targetsFor(admin, { mapping })).toEqual(['Truck.model']);
});

test('someone who may not read data gets suggestions, and no cell', async () => {
  const admin = await newWorkspace(FLEET);
  const draft = await drafting(admin, 'fleet', TRUCKS);
  const { scope } = await admin.colleague({ data: 'none' });
  const answers = JSON.stringify([
    await suggestForDraft(scope, { draft }),
    await automapDraft(scope, { draft, choices: [] }),
  ]);
  expect(answers).toContain('Truck.fuel');
  expect(answers).not.toMatch(/elec|steam|AB-1|North/);
});

test('it learns from saved mappings and from loaded keys', async () => {
  const admin = await newWorkspace(FLEET);
  const later = await drafting(admin, 'later', csv('Plate,Garage', 'CD-1,East', 'CD-2,East'));
  const trips = await drafting(
    admin,
    'trips',
    csv('Trip ID,Cargo,Rig', 'T1,Sand,AB-1', 'T2,Salt,AB-1', 'T3,Sand,AB-3'),
  );
  expect([(await targetsFor(admin, later))[1], (await targetsFor(admin, trips))[2]]).toEqual([null, null]);

  await admin.addFile('fleet', 'file.csv', TRUCKS);
  const nodes = [{ id: 'truck', entity: 'Truck', properties: reading('plate', { depot: 'garage' }) }];
  const columns = [{ name: 'plate' }, { name: 'garage' }];
  await saveMapping(admin.scope, { mapping: { ...emptyMapping('fleet'), columns, nodes }, cardIds: [] });
  await admin.load();

  expect((await suggestForDraft(admin.scope, { draft: later })).suggestions[1].candidates[0]).toMatchObject({
    target: 'Truck.depot',
    reason: '“fleet” maps such a column here.',
  });
  const { mapping } = await automapDraft(admin.scope, { draft: trips, choices: [] });
  expect(mapping.nodes[1]).toMatchObject({
    entity: 'Truck',
    action: 'match',
    properties: { plate: { column: 'rig' } },
  });
  expect(mapping.relations).toMatchObject([{ relationship: 'MADE_WITH' }]);
  expect((await targetsFor(await admin.colleague({ data: 'none' }), trips))[2]).toBeNull();
});

test('a mapping with no file yet is matched on its columns’ names', async () => {
  const columns = [{ name: 'plate' }, { name: 'truck_model', displayName: 'Truck Model' }];
  const draft = { mapping: { ...emptyMapping('soon'), columns } };
  expect(await targetsFor(await newWorkspace(FLEET), draft)).toEqual(['Truck.plate', 'Truck.model']);
});

async function withModel(...script) {
  const admin = await newWorkspace(FLEET);
  const server = await startModelServer(...script);
  servers.push(server);
  await saveModel(admin.scope, { ...server.settings, apiKey: '' });
  return { admin, server, draft: await drafting(admin, 'fleet', TRUCKS) };
}

const chooses = (column, candidate) => calls(['choose', { choices: [{ column, candidate }] }]);

test('a language model is asked about the doubtful columns alone, with samples only if they are shared', async () => {
  const { admin, server, draft } = await withModel(chooses(1, 1));
  expect((await targetsFor(admin, draft)).at(-1)).toBe('Truck.depot');
  await setSharesSamples(admin.scope, false);
  await targetsFor(admin, draft);
  expect(server.requests.map(({ body }) => JSON.parse(body.messages.at(-1).content))).toMatchObject([
    [{ header: 'Garage', samples: ['North', 'South', 'North'] }],
    [{ header: 'Garage', samples: [] }],
  ]);
});

test.each([
  ['a candidate that was not offered', chooses(1, 9), undefined],
  ['a column that was not asked about', chooses(2, 0), undefined],
  ['words alone', says('Depot, I think'), expect.stringContaining('no usable answer')],
  ['an error', fails(500), expect.stringContaining('status 500')],
])('%s from the model leaves the matcher’s own suggestions', async (_, step, expected) => {
  const { admin, draft } = await withModel(step);
  const { suggestions, failure } = await suggestForDraft(admin.scope, { draft });
  expect(suggestions.map(({ target }) => target)).toEqual(['Truck.plate', 'Truck.model', 'Truck.fuel', null]);
  expect(failure).toEqual(expected);
});

test('the copilot’s card has the same matches, and the model is not shown the translated cells', async () => {
  const { admin, server } = await withModel(calls(['map_file']), chooses(1, 1), says('Done.'));
  const { card } = await admin.ask('Map it', { file: ['trucks.csv', TRUCKS] });
  expect(card.mapping.nodes[0].properties).toMatchObject({
    depot: { column: 'garage' },
    fuel: { formula: expect.stringContaining('elec') },
  });
  expect(card.notes[0]).toMatch(/^Check “Garage” → Truck.depot \(70%\)/);
  expect(server.requests.at(-1).body.messages.at(-1).content).not.toContain('elec');
});

test('a model that agrees leaves two columns on one property, as an origin and a destination have', async () => {
  const server = await startModelServer(chooses(1, 1));
  servers.push(server);
  const suggestions = [0.9, 0.6].map((score) => {
    const target = { owner: 'Truck', property: 'depot', score, reason: '' };
    return { column: { header: `${score}`, samples: [] }, target, candidates: [target] };
  });
  const reranked = await rerank({ suggestions, outline: { subject: {} } }, FLEET, {
    model: server.settings,
    sampleCount: 0,
  });
  expect(reranked.suggestions.map(({ target }) => target?.score)).toEqual([0.9, 0.7]);
});

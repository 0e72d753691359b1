import { describe, expect, test } from 'vitest';
import { applyOntologyEdits } from '~/engine/model/ontology-edit';
import { getLoad } from '~/services/loads/browse-loads';
import { browseTable } from '~/services/loads/listings';
import { getMapping, getMappingRevision, listMappings, mappingHistory } from '~/services/mappings/browse-mappings';
import { actOnMappings } from '~/services/mappings/mapping-actions';
import { duplicateMapping, saveMapping } from '~/services/mappings/save-mapping';
import { getOntology, ontologyHistory } from '~/services/ontology/read-ontology';
import { saveOntology } from '~/services/ontology/save-ontology';
import { listSources } from '~/services/sources/browse-sources';
import { csv, mappingOf, person, reading, team } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();
const job = { owner: 'Person', property: 'job' };
const HR = csv('id,job,pay', 'A,Cook,lots');

async function withHr(content?) {
  const admin = await workspace();
  return { ...admin, id: await admin.addMapping('hr', { nodes: [person('job', 'pay')] }, content) };
}

describe('Save', () => {
  test('of twenty at once, one wins and the others are told', async () => {
    const { scope, draftOf, id } = await withHr();
    const draft = await draftOf(id);
    const saves = await Promise.allSettled(
      Array.from({ length: 20 }, (_, index) =>
        saveMapping(scope, { ...draft, mapping: { ...draft.mapping, description: `${index}` }, cardIds: [] }),
      ),
    );
    expect(saves.map(({ reason }) => reason?.kind ?? 'won').sort()).toEqual([...Array(19).fill('stale'), 'won']);
    expect((await getMapping(scope, id)).mapping).toEqual(saves.find(({ value }) => value).value.mapping);
  });

  test('a refused one stores no source and no batch', async () => {
    const { scope, upload } = await withHr();
    const mapping = mappingOf('hr', { source: 'fresh', nodes: [person()] });
    await expect(saveMapping(scope, { mapping, attachment: await upload('a.csv', HR), cardIds: [] })).rejects.toThrow(
      'Another mapping is named “hr”',
    );
    expect((await listSources(scope)).map(({ name, files }) => [name, files])).toEqual([['hr', 0]]);
  });

  test('someone who may not read data sees no samples, and their Save keeps them', async () => {
    const { scope, colleague } = await workspace();
    const { id } = await saveMapping(scope, {
      mapping: { ...mappingOf('hr', { nodes: [person()] }), columns: [{ name: 'id', samples: ['A'] }] },
      cardIds: [],
    });
    const member = await colleague({ data: 'none' });
    const draft = await member.draftOf(id);
    expect(draft.mapping.columns).toEqual([{ name: 'id' }]);
    await saveMapping(member.scope, { ...draft, cardIds: [] });
    expect((await getMapping(scope, id)).mapping.columns[0].samples).toEqual(['A']);
  });
});

describe('an ontology Save', () => {
  test('shows its effect first, commits only what was agreed to, and refuses a stale base', async () => {
    const { scope, id, statusOf, addMapping } = await withHr();
    const { ontology, revision } = await getOntology(scope);
    const input = {
      ontology: applyOntologyEdits(ontology, [{ op: 'rename', ...job, name: 'role' }]),
      baseRevision: revision,
      cardIds: [],
    };
    const { preview } = await saveOntology(scope, input);
    expect([preview.impacts, await statusOf(id)]).toMatchObject([
      [{ name: 'hr', before: 'valid', status: 'stale' }],
      'valid',
    ]);

    await addMapping('late', { nodes: [person('job')] });
    const again = await saveOntology(scope, { ...input, acceptedImpact: preview.digest });
    expect(again.preview.impacts).toHaveLength(2);
    await saveOntology(scope, { ...input, acceptedImpact: again.preview.digest });
    expect(await getMapping(scope, id)).toMatchObject({
      status: 'stale',
      mapping: { nodes: [{ properties: reading({ role: 'job' }) }] },
    });
    await expect(saveOntology(scope, input)).rejects.toMatchObject({ kind: 'stale' });
  });

  test('says what a removal breaks, and does not take it for a misspelling', async () => {
    const { scope, editOntology } = await withHr();
    const { ontology, revision } = await editOntology({
      op: 'add_property',
      owner: 'Person',
      property: 'jobs',
      type: 'text',
    });
    const after = applyOntologyEdits(ontology, [{ op: 'remove', ...job }]);
    const { preview } = await saveOntology(scope, { ontology: after, baseRevision: revision, cardIds: [] });
    expect(preview.impacts).toMatchObject([{ status: 'invalid', reasons: ['Person has no property “job”.'] }]);
  });

  test('only ever worsens a status; Re-validate judges from the last review', async () => {
    const { editOntology, statusOf, act, id, load } = await withHr(HR);
    await editOntology({ op: 'update_property', owner: 'Person', property: 'pay', type: 'text' });
    await editOntology({ op: 'remove', ...job });
    await editOntology({ op: 'add_property', ...job, type: 'text' });
    expect(await statusOf(id)).toBe('invalid');
    expect((await load()).failure.message).toContain('“hr” is invalid');
    expect(await act('review', id)).toMatchObject([{ isDone: false }]);
    await act('revalidate', id);
    expect(await statusOf(id)).toBe('pending_review');
    expect((await load()).state).toBe('done');
    await act('review', id);
    await editOntology({ op: 'add_entity', name: 'Site' });
    expect(await statusOf(id)).toBe('valid');
  });

  test('saving a mapping reviews it; disabling it does not', async () => {
    const { editOntology, statusOf, act, id, scope, draftOf } = await withHr();
    await editOntology({ op: 'rename', ...job, name: 'role' });
    await act('disable', id);
    expect(await statusOf(id)).toBe('stale');
    expect((await saveMapping(scope, { ...(await draftOf(id)), cardIds: [] })).status).toBe('valid');
  });

  test('Mark reviewed is refused for an ontology that the person has not seen', async () => {
    const { editOntology, scope, id } = await withHr();
    await editOntology({ op: 'rename', ...job, name: 'role' });
    const seen = { action: 'review', targets: [await getMapping(scope, id)], ontologyRevision: 2 };
    await editOntology({ op: 'update_property', owner: 'Person', property: 'pay', type: 'text' });
    await expect(actOnMappings(scope, seen)).rejects.toMatchObject({ kind: 'stale' });
  });
});

test('history has every revision with its changes, and an old one comes back in today’s names', async () => {
  const { editOntology, scope, id, act } = await withHr();
  await act('disable', id);
  await editOntology({ op: 'rename', ...job, name: 'role' });
  expect((await mappingHistory(scope, id, 1)).rows.slice(0, 2)).toMatchObject([
    { note: 'Followed a rename in the ontology' },
    { changes: ['Disable the mapping.'], author: 'Admin' },
  ]);
  expect((await ontologyHistory(scope, 1)).rows[0].changes).toEqual(['Rename Person.job to role.']);
  expect(await getMappingRevision(scope, id, 1)).toEqual({
    ...mappingOf('hr', { nodes: [person({ role: 'job' }, 'pay')] }),
  });
});

test('the list pages, searches and filters on the server', async () => {
  const { scope, addMapping } = await workspace();
  for (let index = 10; index < 40; index += 1) await addMapping(`Über ${index}`, { nodes: [person()] });
  await addMapping('100% teams', { nodes: [team({ properties: reading('shoe') })] });
  const names = async (filter) =>
    (await listMappings(scope, { search: '', page: 1, ...filter })).rows.map(({ name }) => name);
  expect(await names({ search: 'über', page: 2 })).toEqual(['Über 35', 'Über 36', 'Über 37', 'Über 38', 'Über 39']);
  for (const filter of [{ search: '%' }, { search: 'TEAM' }, { status: 'invalid' }])
    expect(await names(filter)).toEqual(['100% teams']);
});

test('a copy starts disabled, and a bulk action says what it left alone', async () => {
  const { scope, id, act } = await withHr();
  const copy = await duplicateMapping(scope, id);
  expect(await act('disable', id, copy)).toEqual([
    { isDone: true, message: '“hr” is disabled.' },
    { isDone: false, message: '“hr (copy)” is disabled already.' },
  ]);
});

describe('deleting a mapping', () => {
  test('takes nothing out of the graph: it stays frozen, and follows renames', async () => {
    const { scope, id, act, load, addFile, editOntology, addMapping } = await withHr(HR);
    const first = await load();
    await act('delete', id);
    expect((await getLoad(scope, first.id, { page: 1 })).report.rejects.total).toBe(0);
    await addFile('hr', '2024-02-01.csv', csv('id,job,pay', 'B,Clerk,1'));
    await editOntology({ op: 'rename', ...job, name: 'role' }, { op: 'remove', owner: 'Person', property: 'pay' });
    await addMapping('hr', { source: 'other', nodes: [team()] });
    await load();
    expect((await browseTable(scope, { name: 'Person' })).rows.map(({ cells }) => cells)).toEqual([
      ['A', null, 'Cook', null],
    ]);
  });

  test('adds nothing either, if it was never loaded', async () => {
    const { id, act, load, addMapping } = await withHr(HR);
    await addMapping('teams', { nodes: [team()] });
    await act('delete', id);
    expect((await load()).version.nodes).toBe(0);
  });
});

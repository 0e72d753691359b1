import { expect, test } from 'vitest';
import { MODELLING } from '~/app/api/modelling';
import { applyOntologyEdits } from '~/engine/model/ontology-edit';
import { getNode } from '~/services/loads/explore';
import { browseTable } from '~/services/loads/listings';
import { saveMapping } from '~/services/mappings/save-mapping';
import { saveOntology } from '~/services/ontology/save-ontology';
import { getRules, rulesHistory } from '~/services/rules/browse-rules';
import { connectLookup, reviewRule, saveRules } from '~/services/rules/save-rules';
import { listSources } from '~/services/sources/browse-sources';
import { computing, csv, fillPay, LEVELS, levels, mappingOf, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

async function withLookup(nodes = [computing({ name: 'lookup("levels", column("job"), "title")' }, 'job')]) {
  const admin = await workspace();
  const lookupId = await admin.addMapping('levels', levels(), LEVELS);
  const id = await admin.addMapping('hr', { nodes }, csv('id,job', 'A,L1'));
  await connectLookup(admin.scope, { rule: fillPay() });
  const loaded = async (request?) =>
    (await admin.load(request)).failure?.message ??
    (await browseTable(admin.scope, { name: 'Person' })).rows[0].cells.join();
  const statusOfRule = async () => (await getRules(admin.scope)).verdicts[0].status;
  return { ...admin, id, lookupId, loaded, statusOfRule };
}

test('a new lookup, its file and its rule are saved together or not at all', async () => {
  const { scope, upload } = await workspace();
  const lookup = { mapping: mappingOf('levels', levels()), attachment: await upload('levels.csv', LEVELS) };
  await expect(connectLookup(scope, { lookup, rule: fillPay({ set: { pay: 'title' } }) })).rejects.toThrow(
    'Person.pay is number, and title is text',
  );
  expect(await listSources(scope)).toEqual([]);
  await connectLookup(scope, { lookup, rule: fillPay() });
  expect([(await listSources(scope)).length, (await getRules(scope)).rules]).toEqual([1, [fillPay()]]);
});

test('Save refuses a stale list and a repeated name, and keeps a history', async () => {
  const { scope } = await withLookup();
  const save = (rules, baseRevision) => saveRules(scope, { rules, baseRevision, cardIds: [] });
  await expect(save([], 0)).rejects.toMatchObject({ kind: 'stale' });
  await expect(save([fillPay(), fillPay()], 1)).rejects.toThrow('Two rules are named');
  await save([fillPay({ enabled: false })], 1);
  expect((await rulesHistory(scope, 1)).rows[0].changes).toEqual(['Disable “Pay”.']);
});

test('renaming a lookup rewrites the rules and formulas that use it, a deleted mapping’s too', async () => {
  const { scope, id, lookupId, draftOf, loaded, act } = await withLookup();
  const rename = async (name) => {
    const draft = await draftOf(lookupId);
    return (await saveMapping(scope, { ...draft, mapping: { ...draft.mapping, name }, cardIds: [] })).notes;
  };
  expect(await rename('Grades')).toEqual([]);
  expect((await draftOf(id)).mapping.nodes[0].properties.name.formula).toContain('"Grades"');
  expect(await loaded()).toBe('A,Cook,L1,10,');
  await act('delete', id);
  await rename('Bands');
  expect([(await getRules(scope)).rules[0].lookup, await loaded()]).toEqual(['Bands', 'A,Cook,L1,10,']);
});

test('what a rule or formula needs cannot be deleted or disabled, and a Save that takes it away says so', async () => {
  const { scope, lookupId, act, draftOf, statusOfRule } = await withLookup();
  for (const action of ['delete', 'disable'])
    expect(await act(action, lookupId)).toEqual([
      { isDone: false, message: expect.stringContaining('the rule “Pay” and the mapping “hr”') },
    ]);
  const draft = await draftOf(lookupId);
  await expect(
    saveMapping(scope, { ...draft, mapping: { ...draft.mapping, fileType: 'temporal' }, cardIds: [] }),
  ).rejects.toThrow('break a formula of the mapping “hr”');
  delete draft.mapping.lookup.properties.pay;
  expect((await saveMapping(scope, { ...draft, cardIds: [] })).notes).toEqual([
    expect.stringContaining('Mend the rule “Pay” before'),
  ]);
  expect(await statusOfRule()).toBe('invalid');
});

test('a rule follows the ontology: stale after a rename, invalid after a removal, and then offered a repair', async () => {
  const { scope, editOntology, statusOfRule, loaded, lastMessage } = await withLookup([person('job')]);
  await editOntology({ op: 'rename', owner: 'Person', property: 'pay', name: 'salary' });
  expect([await statusOfRule(), (await getRules(scope)).rules[0].set, await loaded()]).toEqual([
    'stale',
    { salary: 'pay' },
    'A,,L1,10,',
  ]);
  await expect(reviewRule(scope, { name: 'Pay', baseRevision: 2, ontologyRevision: 1 })).rejects.toMatchObject({
    kind: 'stale',
  });
  await reviewRule(scope, { name: 'Pay', baseRevision: 2, ontologyRevision: 2 });
  expect(await statusOfRule()).toBe('valid');

  await editOntology(
    { op: 'remove', owner: 'Person', property: 'salary' },
    { op: 'add_property', owner: 'Person', property: 'Salary Amount', type: 'number' },
  );
  expect([await statusOfRule(), await loaded()]).toEqual(['invalid', expect.stringContaining('Rule “Pay”')]);
  expect((await lastMessage()).cards[0].card).toMatchObject({
    kind: 'rules',
    rules: [{ set: { 'Salary Amount': 'pay' } }],
  });
});

test('loading one category keeps a lookup of another as it was', async () => {
  const { scope, id, draftOf, addFile, loaded } = await withLookup();
  const draft = await draftOf(id);
  await saveMapping(scope, { ...draft, mapping: { ...draft.mapping, category: 'People' }, cardIds: [] });
  await loaded();
  await addFile('levels', '2024-02-01.csv', csv('code,title,pay', 'L1,Baker,11'));
  expect([await loaded({ category: 'People' }), await loaded()]).toEqual(['A,Cook,L1,10,', 'A,Baker,L1,11,']);
});

test('a value that a rule gave has no origin, and the others keep theirs', async () => {
  const { scope, addMapping, loaded } = await withLookup([person('job')]);
  const columns = async () =>
    (await getNode(scope, 'Person', ['A'], () => 1)).node.origins.map((origin) => origin?.column);
  await loaded();
  expect(await columns()).toEqual(['id', undefined, 'job', undefined, undefined]);
  await addMapping('names', { nodes: [person('name')] }, csv('id,name', 'A,Ana'));
  await loaded();
  expect(await columns()).toEqual(['id', 'name', 'job', undefined, undefined]);
});

test('what deleting would take is told for as many lookups as the API allows', async () => {
  const admin = await workspace();
  const ids = Array(500).fill(await admin.addMapping('levels', levels(), LEVELS));
  const facts = await MODELLING.deletionFacts.run(admin.scope, { ids }, new Request('http://127.0.0.1'));
  expect(facts.map(({ source }) => source)).toEqual(Array(500).fill('levels'));
});

test('a removal that breaks a rule is not taken for a misspelling', async () => {
  const { scope, editOntology } = await withLookup();
  const { ontology, revision } = await editOntology({
    op: 'add_property',
    owner: 'Person',
    property: 'pays',
    type: 'number',
  });
  const after = applyOntologyEdits(ontology, [{ op: 'remove', owner: 'Person', property: 'pay' }]);
  const { preview } = await saveOntology(scope, { ontology: after, baseRevision: revision, cardIds: [] });
  expect(preview.impacts).toMatchObject([{ kind: 'rule', reasons: ['Person has no property “pay”.'] }]);
});

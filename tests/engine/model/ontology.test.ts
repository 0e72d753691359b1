import { expect, test } from 'vitest';
import { checkOntology } from '~/engine/model/check-ontology';
import { consequencesOf } from '~/engine/model/impact';
import { EMPTY_ONTOLOGY } from '~/engine/model/ontology';
import { applyOntologyEdits } from '~/engine/model/ontology-edit';
import { withIds } from '~/engine/model/ontology-ids';
import { link, mappingOf, PEOPLE, person, reading, team } from '../../support/documents';

const grade = { owner: 'Person', property: 'grade' };
const saved = withIds(
  applyOntologyEdits(PEOPLE, [{ op: 'add_property', ...grade, type: 'enum', values: ['Low', 'High'] }]),
  EMPTY_ONTOLOGY,
);
const staff = mappingOf('hr', {
  nodes: [person('job', 'pay', 'grade'), team()],
  relations: [link('IN', 'team', 'share')],
});
const edited = (...edits) => withIds(applyOntologyEdits(saved, edits), saved);
const consequence = (after, mapping = staff) =>
  consequencesOf(saved, after, [{ id: 'm', mapping, status: 'valid', reviewedOn: saved }])[0];

test.each([
  ['valid', { op: 'add_entity', name: 'Site' }],
  ['valid', { op: 'add_property', owner: 'Person', property: 'shoe', type: 'text' }],
  ['valid', { op: 'update_property', owner: 'Person', property: 'job', description: 'What they do' }],
  ['valid', { op: 'update_property', ...grade, values: ['Low', 'High', 'Top'] }],
  ['valid', { op: 'rename', owner: 'Person', property: 'born', name: 'birthday' }],
  ['valid', { op: 'remove', owner: 'HELPS' }],
  ['stale', { op: 'rename', owner: 'Person', property: 'job', name: 'role' }],
  ['stale', { op: 'rename', owner: 'Person', property: 'id', name: 'number' }],
  ['stale', { op: 'rename', owner: 'Team', name: 'Squad' }],
  ['stale', { op: 'rename', owner: 'IN', property: 'share', name: 'part' }],
  ['stale', { op: 'rename_value', ...grade, value: 'Low', name: 'Junior' }],
  ['pending_review', { op: 'update_property', owner: 'Person', property: 'pay', type: 'text' }],
  ['pending_review', { op: 'set_key', owner: 'Person', key: ['id', 'job'] }],
  ['pending_review', { op: 'set_cardinality', owner: 'IN', cardinality: 'many' }],
  ['pending_review', { op: 'update_property', ...grade, values: ['Low'] }],
  ['pending_review', { op: 'add_property', owner: 'Team', property: 'site', type: 'text', required: true }],
  ['invalid', { op: 'remove', owner: 'Person', property: 'job' }],
  ['invalid', { op: 'remove', owner: 'Team' }],
  ['invalid', { op: 'set_key', owner: 'Person', key: ['name'] }],
])('a mapping becomes %s after %j', (status, edit) =>
  expect(consequence(edited(edit))?.status ?? 'valid').toBe(status),
);

test('renames are carried by id, even when two names swap', () => {
  const rename = (property, name) => ({ op: 'rename', owner: 'Person', property, name });
  const { rewritten } = consequence(
    edited(rename('job', 'x'), rename('pay', 'job'), rename('x', 'pay'), {
      op: 'rename',
      owner: 'Team',
      name: 'Squad',
    }),
  );
  expect(rewritten.nodes.map(({ entity, properties }) => [entity, properties])).toEqual([
    ['Person', reading('id', { pay: 'job', job: 'pay' }, 'grade')],
    ['Squad', reading({ code: 'team' })],
  ]);
});

test('a property that takes a removed one’s name does not inherit its column', () => {
  const after = edited(
    { op: 'remove', owner: 'Person', property: 'job' },
    { op: 'rename', owner: 'Person', property: 'name', name: 'job' },
  );
  expect(consequence(after).status).toBe('invalid');
  expect(consequence(after).rewritten.nodes[0].properties.job).toBeUndefined();
});

test('a renamed element keeps its former name, and a renamed value its spelling', () => {
  const [renamed] = edited(
    { op: 'rename_value', ...grade, value: 'Low', name: 'Junior' },
    { op: 'rename', owner: 'Person', name: 'Worker' },
  ).entities;
  expect(renamed).toMatchObject({ id: saved.entities[0].id, formerNames: ['Person'] });
  expect(renamed.properties.at(-1)).toMatchObject({ values: ['Junior', 'High'], synonyms: { Junior: ['Low'] } });
});

test('a document without ids takes those of the saved elements with its names', () => {
  expect(withIds(PEOPLE, saved).entities[1]).toEqual(saved.entities[1]);
});

test.each([
  ['duplicate_name', { op: 'add_entity', name: 'Team' }],
  ['no_name', { op: 'add_entity', name: ' ' }],
  ['bad_key', { op: 'set_key', owner: 'Team', key: ['cod'] }],
  ['bad_key', { op: 'set_key', owner: 'IN', key: ['share'] }],
  ['bad_enum', { op: 'update_property', ...grade, values: [] }],
  ['unknown_entity', { op: 'add_relationship', name: 'AT', from: 'Person', to: 'Site', cardinality: 'one' }],
])('the ontology check finds %s', (code, edit) => expect(checkOntology(edited(edit))).toMatchObject([{ code }]));

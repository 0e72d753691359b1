import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '~/engine/model/apply-edits';
import { checkFit } from '~/engine/model/check-mapping';
import { diffMappings } from '~/engine/model/diff-mapping';
import { parseDocument } from '~/engine/model/document';
import { mappingSchema } from '~/engine/model/mapping';
import { columnNames, normaliseName } from '~/engine/model/names';
import { prepareSave } from '~/engine/model/prepare-save';
import { link, mappingOf, PEOPLE, person, reading, team } from '../../support/documents';

const staff = mappingOf('hr', { nodes: [person('job'), team()], relations: [link('IN')], extra: ['title'] });
const fileWith = (...names) => ({ columns: names.map((name) => ({ name, header: name })) });
const save = (mapping, more = {}) =>
  prepareSave(mapping, { ontology: PEOPLE, nameInUse: false, shared: [], files: [], ...more });

test.each([
  ['\uFEFFEmployee ID', 'employee_id'],
  ['firstName', 'firstname'],
  ['Amount (USD)', 'amount__usd'],
  ['Gro\u0308ße', 'größe'],
  ['???', ''],
])('%s is named %s', (header, name) => {
  expect(normaliseName(header)).toBe(name);
});

test('no column is lost to its name, and none takes another’s', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom('a', 'A', 'a_2', 'a 2', '#', '', 'column_2', 'column_1')), (headers) => {
      const names = columnNames(headers);
      expect(new Set(names).size).toBe(headers.length);
      for (const own of headers.map(normaliseName).filter(Boolean))
        expect(names[headers.map(normaliseName).indexOf(own)]).toBe(own);
    }),
    { numRuns: 300 },
  );
});

test('an unknown field is named, with the nearest known one', () => {
  expect(
    parseDocument(mappingSchema, { name: 'm', source: 's', nodes: [{ id: 'n', entity: 'E', propertes: {} }] }).issues,
  ).toMatchObject([
    { code: 'unknown_field', message: 'nodes.0: Unknown field “propertes”. Did you mean “properties”?' },
  ]);
});

describe('edits', () => {
  test('they are described with what was there before, and leave the original alone', () => {
    const edited = applyEdits(staff, [
      { op: 'map_property', node: 'person', property: 'job', column: 'Title' },
      { op: 'remove_node', node: 'team' },
    ]);
    expect(diffMappings(staff, edited)).toEqual([
      'Remove the node “team” (Team).',
      'Remove the link from “person” to “team” with IN.',
      'Map “title” to Person.job (was “job”).',
    ]);
    expect(staff.nodes).toHaveLength(2);
  });
  test('removing a column unmaps it', () =>
    expect(applyEdits(staff, [{ op: 'remove_column', column: 'job' }]).nodes[0].properties).toEqual(reading('id')));
  test('renaming a column keeps its uses and its old name', () => {
    const edited = applyEdits(staff, [{ op: 'rename_column', column: 'job', name: 'role' }]);
    expect([edited.nodes[0].properties.job, edited.columns[1].formerNames]).toEqual([{ column: 'role' }, ['job']]);
  });
});

describe('Save', () => {
  test.each([
    ['no_name', { name: ' ' }],
    ['duplicate_column', { columns: [...staff.columns, { name: 'id' }] }],
    ['duplicate_node', { nodes: [...staff.nodes, team()] }],
    ['unknown_node', { relations: [link('IN', 'nobody')] }],
    ['unknown_column', { recordIdColumn: 'nothing' }],
  ])('refuses %s', (code, change) => expect(save({ ...staff, ...change }).refusals).toMatchObject([{ code }]));

  test('refuses a name in use, and a column that no file has', () => {
    expect(save(staff, { nameInUse: true, files: [fileWith('id', 'team')] }).refusals.map(({ code }) => code)).toEqual([
      'name_in_use',
      'missing_column',
    ]);
  });
  test('takes a mapping that does not fit', () =>
    expect(save(mappingOf('hr', { nodes: [person('shoe')] }))).toMatchObject({
      refusals: [],
      misfits: [{ code: 'unknown_property' }],
    }));
  test('makes optional what only older files lack, but not what the newest dropped', () => {
    const [old, full] = [fileWith('id', 'team'), fileWith('id', 'team', 'job')];
    expect(
      [save(staff, { files: [old, full] }), save(staff, { files: [full, old] })].map(
        ({ mapping }) => mapping.columns[1].optional,
      ),
    ).toEqual([true, undefined]);
  });
});

test.each([
  ['unknown_entity', { nodes: [{ ...person(), entity: 'Persn' }] }],
  ['unmapped_key', { nodes: [{ ...person(), properties: {} }] }],
  ['wrong_action', { nodes: [{ ...person(), action: 'create' }] }],
  ['bad_match', { nodes: [{ ...person(), action: 'match', match: { property: 'shoe' } }] }],
  ['unknown_relationship', { nodes: [person(), team()], relations: [link('ON')] }],
  ['wrong_end', { nodes: [person(), team()], relations: [link('REPORTS_TO')] }],
])('the ontology check finds %s', (code, parts) =>
  expect(checkFit(mappingOf('hr', parts), PEOPLE)).toMatchObject([{ code }]),
);

import { expect, test } from 'vitest';
import { editsForRemoval, editsForWire } from '~/app/features/mappings/canvas/gestures';
import { fieldId, partsOf } from '~/app/features/mappings/canvas/parts';
import { mappingOf, PEOPLE, person } from '../support/documents';

const mapping = mappingOf('hr', { nodes: [person('name')], extra: ['alias'] });
const parts = partsOf(mapping, PEOPLE);
const [node] = parts;

test('deleting a field that only a card would wire leaves the property as it is', () => {
  const field = { id: fieldId('alias'), kind: 'field' };
  const proposed = { kind: 'value', from: field.id, to: node.id, row: 'name', change: 'added' };
  expect(editsForRemoval({ boxes: [field], wires: [] }, { boxes: [field], wires: [proposed] }, parts)).toEqual([]);
});

test('a wire from a node to itself says what to do instead', () => {
  expect(() => editsForWire(node.id, node, undefined, { mapping, ontology: PEOPLE })).toThrow('Add a second Person');
});

import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import type { MappingEdit } from '../../engine/model/mapping-edit';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import { mappingCard } from '../cards/mapping-card';
import { defineTool, mappingName } from './define';
import { nodeCalled, spokenOf } from './resolve';

export const removePart = defineTool({
  description: 'Propose removing a node, or a relation, from the mapping.',
  input: z.object({
    nodes: z.array(z.string()).max(2).default([]).describe('One node to remove, or the two ends of a relation'),
    relationship: z.string().optional(),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ nodes, relationship, mapping: name }, turn) {
    const change = await turn.change(name);
    const [near, far] = nodes.map((words) => nodeCalled(change.mapping, words).id);
    const relations = change.mapping.relations.filter((relation) =>
      relationship
        ? spokenOf([relation], relationship, (one) => [one.relationship])
        : [near, far].every((id) => id === relation.from || id === relation.to),
    );
    const edits: MappingEdit[] =
      near && !far && !relationship
        ? [{ op: 'remove_node', node: near }]
        : relations.map((relation) => ({ op: 'remove_relation', ...relation }));
    if (edits.length === 0) throw new Refusal('The mapping has no such relation.');
    const mapping = applyEdits(change.mapping, edits);
    return {
      summary: 'Here is that change.',
      cards: [await mappingCard(turn.view, `Edit ${quoted(mapping.name)}`, { ...change, mapping })],
    };
  },
});

import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import type { MappedNode, Mapping } from '../../engine/model/mapping';
import { named, type Relationship } from '../../engine/model/ontology';
import { quoted } from '../../engine/model/wording';
import { findRelationship, newRelationship } from '../../engine/suggest/relationships';
import { meaningOf, splitWords } from '../../engine/suggest/words';
import { mappingCard } from '../cards/mapping-card';
import { defineTool, mappingName } from './define';
import { nodeCalled, spokenOf } from './resolve';

export const linkNodes = defineTool({
  description:
    'Propose a relation between two nodes of the mapping. If the ontology lacks the relationship, this proposes adding it first.',
  input: z.object({
    from: z.string().describe('A node’s id or entity'),
    to: z.string().describe('A node’s id or entity'),
    relationship: z.string().optional().describe('Leave out to use the one that fits.'),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const { view } = turn;
    const change = await turn.change(input.mapping);
    const near = nodeCalled(change.mapping, input.from);
    const far = nodeCalled(change.mapping, input.to, near);
    const linkTo = (start: MappedNode, end: MappedNode) =>
      ({
        from: start.entity,
        to: end.entity,
        role: meaningOf(start.entity === end.entity ? end.id : end.entity),
        cardinality: 'one',
      }) as const;
    const between = view.ontology.relationships.filter(
      ({ from, to }) => [from, to].sort().join() === [near.entity, far.entity].sort().join(),
    );
    const existing = input.relationship
      ? spokenOf(view.ontology.relationships, input.relationship, ({ name }) => [name])
      : (findRelationship(view.ontology, linkTo(near, far)) ??
        findRelationship(view.ontology, linkTo(far, near)) ??
        (between.length === 1 ? between[0] : undefined));

    const base = turn.ontology;
    const relationship: Relationship = existing ?? {
      ...newRelationship(base, linkTo(near, far)),
      ...(input.relationship && { name: splitWords(input.relationship).join('_').toUpperCase() }),
    };
    const [from, to] =
      relationship.from !== near.entity && relationship.from === far.entity ? [far, near] : [near, far];
    const linked = (mapping: Mapping): Mapping =>
      applyEdits(mapping, [{ op: 'add_relation', relationship: relationship.name, from: from.id, to: to.id }]);
    const title = `Link ${quoted(from.id)} to ${quoted(to.id)} with ${relationship.name}`;
    if (existing)
      return {
        summary: 'Here is that link.',
        cards: [await mappingCard(view, title, { ...change, mapping: linked(change.mapping) })],
      };
    const isDrafted = named(base.relationships, relationship.name) !== undefined;
    const ontology = isDrafted ? base : { ...base, relationships: [...base.relationships, relationship] };
    return {
      summary: `The ontology has no such relationship yet, so this card adds ${relationship.name}. Once you save the ontology, the link follows.`,
      cards: [await turn.cardBefore(`Add ${relationship.name}`, ontology, { ...change, title }, linked)],
    };
  },
});

import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { defineTool, mappingName } from './define';
import { feedProperty } from './feed-property';
import { columnOrHeader } from './resolve';

export const mapColumn = defineTool({
  description:
    'Propose mapping one column to one property. If the ontology lacks the property, this proposes adding it first.',
  input: z.object({
    column: z.string().describe('The column’s name or header'),
    target: z.string().optional().describe('As Entity.property. Leave out to let automap choose.'),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const found = await columnOrHeader(turn, change, input.column);
    const mapping = applyEdits(change.mapping, found.isNew ? [{ op: 'add_column', column: found.column }] : []);
    return feedProperty(turn, { ...change, mapping }, input.target ?? '', found);
  },
});

import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { LIMITS } from '../../engine/model/limits';
import { mappingEditSchema } from '../../engine/model/mapping-edit';
import { applyOntologyEdits, ontologyEditSchema } from '../../engine/model/ontology-edit';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import { mappingCard } from '../cards/mapping-card';
import { defineTool, mappingName } from './define';

/** Applies edits one by one, so that a refusal can name the one that failed. */
function applyInOrder<Document, Edit extends { op: string }>(
  document: Document,
  edits: readonly Edit[],
  apply: (document: Document, edits: Edit[]) => Document,
): Document {
  if (edits.length > LIMITS.editsPerCard)
    throw new Refusal(`A card holds at most ${LIMITS.editsPerCard} edits, and this has ${edits.length}.`);
  return edits.reduce((edited, edit, index) => {
    try {
      return apply(edited, [edit]);
    } catch (error) {
      throw isRefusal(error) && edits.length > 1
        ? new Refusal(`Edit ${index + 1} (${edit.op}): ${error.message}`)
        : error;
    }
  }, document);
}

export const editMapping = defineTool({
  description: 'Propose any other change to a mapping, as a list of edits that are applied in order.',
  input: z.object({ edits: z.array(mappingEditSchema).min(1), mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const mapping = applyInOrder(change.mapping, input.edits, applyEdits);
    return {
      summary: 'Here is that change.',
      cards: [await mappingCard(turn.view, `Edit ${quoted(mapping.name)}`, { ...change, mapping })],
    };
  },
});

export const editOntology = defineTool({
  description:
    'Propose adding, renaming, retyping or removing entities, properties, relationships and events in the ontology.',
  input: z.object({ edits: z.array(ontologyEditSchema).min(1) }),
  needs: ['ontology', 'write'],
  proposes: true,
  async run({ edits }, turn) {
    const ontology = applyInOrder(turn.ontology, edits, applyOntologyEdits);
    return {
      summary: 'Here is that change. Apply it, then save it on the Ontology page.',
      cards: [await turn.ontologyCard('Change the ontology', ontology)],
    };
  },
});

import { z } from 'zod';
import { Refusal } from '../../engine/model/refusal';
import { listed, quoted } from '../../engine/model/wording';
import { actionCard } from '../cards/action-card';
import { PAGE_ACTIONS } from '../cards/card';
import { MOST_REPAIRS, repairAll } from '../follow-up';
import { defineTool, mappingName } from './define';

export const proposeAction = defineTool({
  description:
    'Propose to re-validate a saved mapping, mark it reviewed, or delete it. The person confirms on the mapping list.',
  input: z.object({ action: z.enum(PAGE_ACTIONS), mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ action, mapping }, turn) {
    const card = await actionCard(turn.view, action, await turn.savedMapping(mapping));
    return {
      summary: 'Apply opens a confirmation on the mapping list. Nothing happens until you confirm there.',
      cards: [card],
    };
  },
});

export const repairMapping = defineTool({
  description:
    'Propose a repair for a mapping that no longer fits the ontology, or whose source’s newest file has other columns.',
  input: z.object({
    mapping: z
      .string()
      .optional()
      .describe('Leave out for the one in the editor or, on other pages, all that need it.'),
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ mapping }, turn) {
    const { view } = turn;
    const all = mapping || view.state.draft ? [] : await view.mappings();
    const suspects = all.filter(({ source, status }) =>
      view.sourceOnScreen ? source === view.sourceOnScreen : status === 'invalid' || all.length === 1,
    );
    const drafts =
      mapping || view.state.draft
        ? [await turn.draft(mapping)]
        : await Promise.all(suspects.slice(0, MOST_REPAIRS).map(({ name }) => turn.draft(name)));
    const { cards, sentences } = await repairAll(view, drafts, Math.max(suspects.length, drafts.length));
    if (cards.length) return { summary: sentences.join('\n\n'), cards };
    const names = listed(drafts.map((draft) => quoted(draft.mapping.name)));
    throw new Refusal(
      sentences.join(' ') || (names ? `I found nothing to repair in ${names}.` : 'No mapping needs a repair.'),
    );
  },
});

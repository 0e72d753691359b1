import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { LIMITS } from '../../engine/model/limits';
import { Refusal } from '../../engine/model/refusal';
import { counted, listed, quoted } from '../../engine/model/wording';
import { newColumns } from '../../engine/suggest/new-columns';
import { mappingCard } from '../cards/mapping-card';
import { profileFor } from '../profile';
import { defineTool, fileName, mappingName } from './define';
import { offerFittingSource } from './fitting-source';

export const addColumns = defineTool({
  description: 'Propose adding a column to the mapping for each header of the file. It reads the headers itself.',
  input: z.object({
    file: fileName,
    mapping: mappingName,
    api: z
      .boolean()
      .optional()
      .describe('True only if the person says that the source is an API; names are then kept as sent.'),
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const { file, change } = await turn.fileWork(input, { holdsFile: !input.api });
    const { profile } = await profileFor(turn.view, file);
    const { columns, skipped } = newColumns(change.mapping, profile.columns, input.api);
    const skips = skipped.map(({ header, reason }) => `Skipped ${quoted(header)}: ${reason}.`);
    if (columns.length === 0) throw new Refusal(`${file.name} has no column that the mapping lacks.`);

    const taken = columns.slice(0, LIMITS.columnsPerCard);
    const remaining = columns.slice(taken.length).map(({ name, displayName }) => displayName ?? name);
    const mapping = applyEdits(
      change.mapping,
      taken.map((column) => ({ op: 'add_column', column })),
    );
    const notes = [
      ...skips,
      ...(remaining.length ? [`Left for the next card: ${listed(remaining.map(quoted), 20)}.`] : []),
    ];
    const title = `Add ${counted(taken.length, 'column')} from ${file.name}`;
    const card = await mappingCard(turn.view, title, { ...change, mapping }, notes);
    const more = remaining.length ? ` Apply it and ask again for the other ${remaining.length}.` : '';
    return {
      summary: `This card adds ${counted(taken.length, 'column')} from ${file.name}.${more}`,
      cards: [await offerFittingSource(turn.view, { ...card, skipped, remaining }, file)],
    };
  },
});

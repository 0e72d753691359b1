import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import type { Mapping } from '../../engine/model/mapping';
import { fileColumnFor, type TableColumn } from '../../engine/model/table';
import { listed, quoted } from '../../engine/model/wording';
import { deriveVault } from '../../engine/suggest/derive-vault';
import { mappingCard } from '../cards/mapping-card';
import { defineTool, mappingName } from './define';

/** Melting all other columns reads some that the mapping does not list, and a vault cannot name those. */
function meltNotes({ melt, columns }: Mapping, inFile: readonly TableColumn[] = []): string[] {
  const known = new Set(columns.map((column) => fileColumnFor(inFile, column)));
  const left = melt?.mode === 'exclude' ? inFile.filter((column) => !known.has(column)) : [];
  return left.length
    ? [
        `The vault takes only the columns that the mapping lists, so it leaves out the melted ${listed(left.map(({ name }) => quoted(name)))}. Add those columns, and derive it again.`,
      ]
    : [];
}

export const proposeVault = defineTool({
  description:
    'Propose a Data Vault for a mapping: its nodes as hubs, its relations as links, its other columns as satellites.',
  input: z.object({ mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const vault = deriveVault(change.mapping, turn.view.ontology, await turn.view.sharedBeside(change));
    const mapping = applyEdits(change.mapping, [{ op: 'set_vault', vault }]);
    const notes = meltNotes(mapping, (await turn.view.filesOf(change)).at(-1)?.columns);
    return {
      summary: 'Here is a vault for it. You can adjust each part in the editor’s Vault step.',
      cards: [
        await mappingCard(turn.view, `Derive a vault from ${quoted(mapping.name)}`, { ...change, mapping }, notes),
      ],
    };
  },
});

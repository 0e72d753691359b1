import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { quoted } from '../../engine/model/wording';
import { deriveVault } from '../../engine/suggest/derive-vault';
import { mappingCard } from '../cards/mapping-card';
import { defineTool, mappingName } from './define';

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
    return {
      summary: 'Here is a vault for it. You can adjust each part in the editor’s Vault step.',
      cards: [await mappingCard(turn.view, `Derive a vault from ${quoted(mapping.name)}`, { ...change, mapping })],
    };
  },
});

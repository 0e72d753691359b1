import { applyEdits } from '../../engine/model/apply-edits';
import { checkFit } from '../../engine/model/check-mapping';
import { diffMappings } from '../../engine/model/diff-mapping';
import type { Draft } from '../../engine/model/draft';
import { errorsOf, messagesOf } from '../../engine/model/issue';
import { LIMITS } from '../../engine/model/limits';
import type { MappingEdit } from '../../engine/model/mapping-edit';
import { Refusal } from '../../engine/model/refusal';
import { quoted } from '../../engine/model/wording';
import { driftEdits, driftFor } from '../../engine/suggest/repair-drift';
import { fitEdits } from '../../engine/suggest/repair-fit';
import { profileFor } from '../profile';
import { earlierColumns, type WorkspaceView } from '../view';
import type { MappingCard } from './card';
import { mappingCard } from './mapping-card';

async function editsForDrift(view: WorkspaceView, draft: Draft): Promise<MappingEdit[]> {
  const files = await view.filesOf(draft);
  const newest = files.at(-1);
  if (!newest) return [];
  const driftIn = <C extends (typeof newest.columns)[number]>(columns: C[]) =>
    driftFor(draft.mapping, columns, earlierColumns(files));
  if (Object.values(driftIn(newest.columns)).flat().length === 0) return [];
  const { profile } = await profileFor(view, newest);
  return driftEdits(driftIn(profile.columns)).slice(0, LIMITS.columnsPerCard);
}

function cautionFor(edit: MappingEdit): string[] {
  if (edit.op === 'rename_column')
    return [
      `Only the names say that ${quoted(edit.name)} holds what ${quoted(edit.column)} did. Check that before you save.`,
    ];
  return edit.op === 'update_column'
    ? [
        `Files without ${quoted(edit.column)} will not update what it feeds. If it has a new name, tell me to rename the column instead.`,
      ]
    : [];
}

/** A card that mends a mapping after the ontology or its source changed; undefined if nothing is wrong. */
export async function repairCard(view: WorkspaceView, draft: Draft): Promise<MappingCard | undefined> {
  const problemsOf = (mapping: Draft['mapping']): string[] => messagesOf(errorsOf(checkFit(mapping, view.ontology)));
  const drift = await editsForDrift(view, draft);
  const followed = applyEdits(draft.mapping, drift);
  const mapping = problemsOf(followed).length ? applyEdits(followed, fitEdits(followed, view.ontology)) : followed;
  const left = problemsOf(mapping);
  if (left.length)
    throw new Refusal(
      `I cannot mend ${quoted(mapping.name)} by myself. ${left.slice(0, 5).join(' ')} Choose in its editor what it should map instead.`,
    );
  if (diffMappings(draft.mapping, mapping).length === 0) return undefined;
  return mappingCard(
    view,
    `Repair ${quoted(mapping.name)}`,
    { ...draft, mapping, base: draft },
    drift.flatMap(cautionFor),
  );
}

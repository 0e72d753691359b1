import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { refuseIssues } from '../../engine/model/document';
import { type Draft, draftSchema } from '../../engine/model/draft';
import { errorsOf } from '../../engine/model/issue';
import { lookupRenames } from '../../engine/model/lookups';
import type { Mapping } from '../../engine/model/mapping';
import { prepareSave } from '../../engine/model/prepare-save';
import { Refusal } from '../../engine/model/refusal';
import type { Status } from '../../engine/model/status';
import { listed } from '../../engine/model/wording';
import type { Mapping as MappingRow } from '../../prisma/generated/client';
import { type Actor, audit, requireGrant, type Scope } from '../access/scope';
import { finishCards } from '../copilot/card-states';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { placeFile, sourceIdFor } from '../sources/place-files';
import { isNameInUse, sourceOfDraft } from './drafts';
import { followLookupRename } from './follow-renames';
import { writeRevision, writeUnreviewed } from './mapping-revisions';
import { findMapping, visibleTo, withHiddenSamples } from './mapping-rows';
import { rulesBrokenBy, sharedMappings } from './shared-mappings';

export const mappingSaveSchema = draftSchema.extend({
  /** The cards that were applied to the draft. */
  cardIds: z.array(z.string()).max(100).default([]),
});

export interface MappingSaved {
  id: string;
  revision: number;
  status: Status;
  mapping: Mapping;
  /** What Save did on top, in sentences. */
  notes: string[];
}

async function baseOf(tx: Db, actor: Actor, { saved }: Draft): Promise<MappingRow | undefined> {
  if (!saved) return undefined;
  const row = await findMapping(tx, actor, saved.id);
  if (row.revision === saved.revision) return row;
  const latest = await tx.mappingRevision.findFirstOrThrow({ where: { mappingId: row.id, revision: row.revision } });
  const cause = latest.note
    ? `This mapping changed after you opened it (${latest.note.toLowerCase()})`
    : `${latest.author} saved this mapping after you opened it`;
  throw new Refusal(`${cause}, so yours was not saved. Your edits are still on this page.`, 'stale');
}

/** The one way in for a mapping, from the form or from a card. Source, batch and mapping are stored together. */
export async function storeMapping(
  tx: Db,
  scope: Scope,
  draft: Draft,
  cardIds: readonly string[] = [],
): Promise<MappingSaved> {
  const { actor } = scope;
  const previous = await baseOf(tx, actor, draft);
  const before: Mapping | undefined = previous && JSON.parse(previous.document);
  const { ontology, revision: ontologyRevision } = await currentOntology(tx, actor.workspaceId);
  const source = await sourceOfDraft(tx, actor, draft);
  if (source.added) requireGrant(scope, 'data', 'write');
  const shared = await sharedMappings(tx, actor.workspaceId, previous?.id);
  const { mapping, refusals, misfits, cleanUps, relaxed } = prepareSave(
    before ? withHiddenSamples(scope, draft.mapping, before) : draft.mapping,
    {
      ontology,
      shared,
      files: source.files.map(({ table }) => table),
      nameInUse: await isNameInUse(tx, actor, draft),
    },
  );
  refuseIssues(refusals);

  const sourceId = await sourceIdFor(tx, actor, mapping.source);
  if (source.added) await placeFile(tx, actor, sourceId, source.added, source.added.snapshotTime);
  const status = errorsOf(misfits).length ? 'invalid' : 'valid';
  const { id, revision } = await writeRevision(tx, actor, previous, mapping, {
    sourceId,
    status,
    reviewedOn: ontologyRevision,
    ontologyRevision,
  });
  const renames = before ? lookupRenames(before, mapping, shared) : [];
  // Asked under the old names, which the rules and formulas still use.
  const asKnown = renames.length ? { ...mapping, name: before?.name ?? '', targetGroup: before?.targetGroup } : mapping;
  const broken = previous ? await rulesBrokenBy(tx, previous, asKnown) : [];
  for (const rename of renames) await followLookupRename(tx, actor, rename);
  await audit(tx, actor, 'mapping.save', mapping.name, await finishCards(tx, actor, cardIds));
  const warnings = broken.length
    ? [`Mend ${listed(broken)} before the next load: something that was used is gone.`]
    : [];
  return { id, revision, status, mapping: visibleTo(scope, mapping), notes: [...warnings, ...relaxed, ...cleanUps] };
}

export async function saveMapping(
  scope: Scope,
  { cardIds, ...draft }: z.infer<typeof mappingSaveSchema>,
): Promise<MappingSaved> {
  requireGrant(scope, 'sources', 'write');
  return scope.db.$transaction((tx) => storeMapping(tx, scope, draft, cardIds));
}

export async function setEnabled(tx: Db, actor: Actor, row: MappingRow, enabled: boolean): Promise<void> {
  await writeUnreviewed(
    tx,
    actor,
    row,
    applyEdits(JSON.parse(row.document), [{ op: 'set', enabled }]),
    enabled ? 'Enabled' : 'Disabled',
  );
}

/** The copy starts disabled, so that it does not load everything twice before it is edited. Gives its id. */
export async function duplicateMapping(scope: Scope, id: string): Promise<string> {
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  return scope.db.$transaction(async (tx) => {
    const row = await findMapping(tx, actor, id);
    const mapping: Mapping = { ...JSON.parse(row.document), name: `${row.name} (copy)`, enabled: false };
    for (let count = 2; await isNameInUse(tx, actor, { mapping }); count += 1)
      mapping.name = `${row.name} (copy ${count})`;
    await audit(tx, actor, 'mapping.duplicate', row.name);
    return (await writeUnreviewed(tx, actor, row, mapping, `Duplicated from ${row.name}`, true)).id;
  });
}

import { refuseIssues } from '../../engine/model/document';
import type { Draft } from '../../engine/model/draft';
import { errorsOf } from '../../engine/model/issue';
import { prepareSave } from '../../engine/model/prepare-save';
import { Refusal } from '../../engine/model/refusal';
import type { Evidence } from '../../engine/model/version';
import type { Scope } from '../access/scope';
import { ontologyForMappings } from './browse-mappings';
import { dryRunDraft, sourceOfDraft } from './drafts';
import { sharedMappings } from './shared-mappings';

/** The editor's own dry run: the same evidence as on a card. */
export async function tryDraft(scope: Scope, draft: Draft): Promise<Evidence> {
  const { ontology } = await ontologyForMappings(scope);
  const files = (await sourceOfDraft(scope.db, scope.actor, draft)).files.map(({ table }) => table);
  const shared = await sharedMappings(scope.db, scope.actor.workspaceId, draft.saved?.id);
  const { mapping, refusals, misfits } = prepareSave(draft.mapping, { ontology, files, shared, nameInUse: false });
  refuseIssues([...refusals, ...errorsOf(misfits)]);
  if (files.length === 0) throw new Refusal('The source has no file yet, so there is nothing to run on.');
  return dryRunDraft(scope, { ...draft, mapping }, ontology);
}

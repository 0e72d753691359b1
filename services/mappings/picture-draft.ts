import { checkForm } from '../../engine/model/check-mapping';
import { refuseIssues } from '../../engine/model/document';
import type { Draft } from '../../engine/model/draft';
import type { Picture } from '../../engine/model/picture';
import { pruneToFit } from '../../engine/model/prune';
import { Refusal } from '../../engine/model/refusal';
import { pictureDraft } from '../../engine/run/draft-picture';
import { requireGrant, type Scope } from '../access/scope';
import { ontologyForMappings } from './browse-mappings';
import { projectAround, sourceOfDraft } from './drafts';

/** Of the draft's finished parts. It stores nothing. */
export async function previewGraph(scope: Scope, draft: Draft): Promise<Picture> {
  const { ontology } = await ontologyForMappings(scope);
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const source = await sourceOfDraft(db, actor, draft);
  if (source.files.length === 0) throw new Refusal('The source has no file yet, so there are no rows to draw.');
  const mapping = pruneToFit(
    { ...draft.mapping, name: draft.mapping.name || source.name, source: source.name },
    ontology,
  );
  if (mapping.nodes.length === 0) throw new Refusal('There is nothing to draw yet. Add a node, and map its key.');
  refuseIssues(checkForm(mapping));
  const project = await projectAround(db, actor.workspaceId, [mapping], source, ontology, draft.saved?.id);
  return scope.engine.read((session) => pictureDraft(session, mapping, project));
}

import { z } from 'zod';
import { draftSchema } from '../../engine/model/draft';
import { type Preview, previewRequestSchema } from '../../engine/model/preview';
import { Refusal } from '../../engine/model/refusal';
import { previewMapping } from '../../engine/run/preview';
import { requireGrant, type Scope } from '../access/scope';
import { ontologyForMappings } from './browse-mappings';
import { projectAround, sourceOfDraft } from './drafts';

export const draftPreviewSchema = previewRequestSchema.extend({
  draft: draftSchema,
  /** Among the draft's files, oldest first; without it, the newest. */
  file: z.int().min(0).optional(),
});

export interface DraftPreview extends Preview {
  files: { name: string; snapshotTime: string }[];
  file: number;
}

export async function previewDraft(
  scope: Scope,
  { draft, file: chosen, ...request }: z.infer<typeof draftPreviewSchema>,
): Promise<DraftPreview> {
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const { ontology } = await ontologyForMappings(scope);
  const source = await sourceOfDraft(db, actor, draft);
  const position = Math.min(chosen ?? source.files.length, source.files.length - 1);
  const file = source.files[position];
  if (!file) throw new Refusal('The source has no file yet, so there are no rows to show.');
  const mapping = { ...draft.mapping, source: source.name };
  const project = await projectAround(
    db,
    actor.workspaceId,
    [{ ...mapping, nodes: [] }],
    source,
    ontology,
    draft.saved?.id,
  );
  const preview = await scope.engine.read((session) => previewMapping(session, mapping, project, file, request));
  return { ...preview, file: position, files: source.files.map(({ name, snapshotTime }) => ({ name, snapshotTime })) };
}

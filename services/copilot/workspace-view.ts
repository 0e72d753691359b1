import type { Attachment, FileView, MappingSummary, PageState, SourceView, WorkspaceView } from '../../copilot/view';
import { studyTable } from '../../engine/intake/profile';
import { LIMITS } from '../../engine/model/limits';
import type { SourceSettings } from '../../engine/model/source';
import type { Status } from '../../engine/model/status';
import { requireGrant, type Scope } from '../access/scope';
import { dryRunDraft, entitiesListedByOthers, isNameInUse, sourceOfDraft } from '../mappings/drafts';
import { experienceFor } from '../mappings/experience';
import { deletionFacts } from '../mappings/mapping-actions';
import { savedMapping } from '../mappings/mapping-rows';
import { previewDraft } from '../mappings/preview-draft';
import { sharedMappings } from '../mappings/shared-mappings';
import { getOntology } from '../ontology/read-ontology';
import { impactsIn } from '../ontology/save-ontology';
import { getRules } from '../rules/browse-rules';
import { sourcesFitting } from '../sources/browse-sources';
import { fingerprintOf, type StoredFile, storedFile } from '../sources/files';
import { readSource, type StoredSource } from '../sources/read-sources';
import { describeScreen } from './screen';

const ATTACHMENTS_KNOWN = 50;

/** A read-only window on the workspace, as far as the person may see it, for one turn. */
export async function workspaceView(scope: Scope, state: PageState, conversationId: string): Promise<WorkspaceView> {
  const { db, actor, engine } = scope;
  const { workspaceId } = actor;
  const saved = await getOntology(scope);
  const { sharesSamples } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });

  // The copilot can only ask for the profile of a file that it has been shown.
  const studies = new Map<string, () => ReturnType<WorkspaceView['profile']>>();
  const show = ({ id, name, hash, table }: StoredFile, settings: SourceSettings = {}): FileView => {
    let study: ReturnType<WorkspaceView['profile']> | undefined;
    if (!studies.has(id)) studies.set(id, () => (study ??= studyTable(engine, table, settings)));
    return {
      id,
      name,
      fingerprint: fingerprintOf({ hash, table }),
      columns: table.columns.map((column) => ({ header: column.header, name: column.name })),
    };
  };
  const showSource = ({ id, name, files, settings, isConnected }: StoredSource): SourceView => ({
    id,
    name,
    isConnected,
    files: files.map((file) => show(file, settings)),
  });
  const guarded =
    <Arguments extends unknown[], Result>(read: (...args: Arguments) => Promise<Result>) =>
    async (...args: Arguments): Promise<Result> => {
      requireGrant(scope, 'sources', 'read');
      return read(...args);
    };

  const attached = await db.attachment.findMany({
    where: { message: { conversationId } },
    include: { file: true },
    orderBy: { id: 'desc' },
    take: ATTACHMENTS_KNOWN,
  });
  const onScreen =
    state.page === 'source' ? await db.source.findFirst({ where: { id: state.subject ?? '', workspaceId } }) : null;
  let summaries: Promise<MappingSummary[]> | undefined;
  const listSummaries = async (): Promise<MappingSummary[]> => {
    const select = { name: true, status: true, source: { select: { name: true } } };
    const rows = await db.mapping.findMany({ where: { workspaceId }, select, orderBy: { name: 'asc' } });
    return rows.map(({ name, status, source }) => ({ name, status: status as Status, source: source.name }));
  };

  return {
    state,
    screen: await describeScreen(scope, state),
    grants: actor.grants,
    sampleCount: sharesSamples ? LIMITS.samples : 0,
    ontology: saved.ontology,
    ontologyRevision: saved.revision,
    attachments: attached
      .toReversed()
      .map(({ name, problem, file }): Attachment => (file ? show(storedFile(file)) : { name, problem: problem ?? '' })),
    sourceOnScreen: onScreen?.name,
    mappings: guarded(() => (summaries ??= listSummaries())),
    mapping: guarded(async (name) => {
      const row = await db.mapping.findUnique({ where: { workspaceId_name: { workspaceId, name } } });
      return row ? savedMapping(scope, row, saved) : undefined;
    }),
    isNameInUse: guarded((draft) => isNameInUse(db, actor, draft)),
    listedEntities: guarded((draft) => entitiesListedByOthers(db, actor, draft)),
    experience: guarded((draft) => experienceFor(scope, draft, saved.ontology)),
    sharedBeside: guarded((draft) => sharedMappings(db, workspaceId, draft.saved?.id)),
    rules: () => getRules(scope),
    deletionFacts: (id) => deletionFacts(scope, id),
    impactOf: guarded((ontology) => impactsIn(db, workspaceId, saved, ontology)),
    source: guarded(async (name) => {
      const source = await readSource(db, { workspaceId, name });
      return source && showSource(source);
    }),
    sourceFitting: guarded(async ({ columns }) => (await sourcesFitting(scope, columns)).map(showSource)[0]),
    filesOf: guarded(async (draft) => {
      const { files, settings } = await sourceOfDraft(db, actor, draft);
      return files.map((file) => show(file, settings));
    }),
    profile: ({ id }) =>
      studies.get(id)?.() ?? Promise.reject(new Error('The copilot asked about a file that it was not shown')),
    preview: (draft, request) => previewDraft(scope, { ...request, draft }),
    dryRun: (draft, ontology) => dryRunDraft(scope, draft, ontology),
  };
}

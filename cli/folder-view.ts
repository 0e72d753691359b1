// A project folder as the copilot sees it.

import { basename } from 'node:path';
import type { Attachment, FileView, PageState, SavedMapping, SourceView, WorkspaceView } from '../copilot/view';
import { studyTable } from '../engine/intake/profile';
import { renameCarrier } from '../engine/model/carry-renames';
import { ruleContextOf } from '../engine/model/check-rules';
import { compareText } from '../engine/model/collections';
import { brokenBy } from '../engine/model/dependents';
import type { Draft } from '../engine/model/draft';
import { ALL_GRANTS } from '../engine/model/grants';
import { consequencesOf } from '../engine/model/impact';
import { judge } from '../engine/model/judge';
import { LIMITS } from '../engine/model/limits';
import { bindsOthers } from '../engine/model/lookups';
import { entityListedBy, type Mapping } from '../engine/model/mapping';
import { mustFind, named, type Ontology } from '../engine/model/ontology';
import { withIds } from '../engine/model/ontology-ids';
import type { Project } from '../engine/model/project';
import { isRefusal, Refusal } from '../engine/model/refusal';
import { judgeRule, ruleImpacts } from '../engine/model/rule-status';
import { proposedTimeInName, type Source, type SourceFile } from '../engine/model/source';
import { dryRun } from '../engine/run/dry-run';
import type { Engine } from '../engine/run/engine';
import { previewMapping } from '../engine/run/preview';
import { isLaterFileOf } from '../engine/suggest/drift';
import { NO_EXPERIENCE, precedentsIn } from '../engine/suggest/experience';
import { stageLocalFile } from './scratch-engine';

const fileView = ({ name, table }: SourceFile): FileView => ({
  id: table.id,
  name,
  fingerprint: table.id,
  columns: table.columns,
});

const sourceView = ({ name, files }: Source): SourceView => ({ id: name, name, files: files.map(fileView) });

export type LocalAttachment = SourceFile | Exclude<Attachment, FileView>;

export async function attachLocalFile(engine: Engine, path: string): Promise<LocalAttachment> {
  const name = basename(path);
  try {
    return {
      name,
      snapshotTime: proposedTimeInName(name) ?? new Date().toISOString(),
      table: await stageLocalFile(engine, path),
    };
  } catch (error) {
    if (isRefusal(error) && error.kind !== 'missing') return { name, problem: error.message };
    throw error;
  }
}

export function folderView(
  engine: Engine,
  project: Project,
  state: PageState,
  attachment?: LocalAttachment,
): WorkspaceView {
  const { mappings, sources, rules = [] } = project;
  const ontology = withIds(project.ontology, project.ontology);
  const attached = attachment && 'table' in attachment ? attachment : undefined;
  const others = (draft: Draft): Mapping[] => mappings.filter(({ name }) => name !== draft.saved?.id);
  // A folder keeps no history, so its mappings are either valid or invalid.
  const saved = (mapping: Mapping): SavedMapping => {
    const verdict = judge(mapping, ontology, []);
    return { id: mapping.name, revision: 1, mapping, status: verdict.status, verdict };
  };
  const reviewed = rules.map((rule) => ({ rule, reviewedOn: ontology }));
  const sourceOf = ({ mapping, attachment: held }: Draft): Source => {
    const source = named(sources, mapping.source) ?? { name: mapping.source, settings: {}, files: [] };
    const files = [...source.files, ...(held && attached ? [attached] : [])];
    return { ...source, files: files.sort((a, b) => compareText(a.snapshotTime, b.snapshotTime)) };
  };
  const around = (draft: Draft, against: Ontology): Project => ({
    tenantCode: project.tenantCode,
    vault: project.vault,
    ontology: against,
    mappings: others(draft),
    sources: [sourceOf(draft), ...sources.filter(({ name }) => name !== draft.mapping.source)],
  });

  return {
    state,
    screen: [],
    grants: ALL_GRANTS,
    sampleCount: LIMITS.samples,
    ontology,
    ontologyRevision: 1,
    attachments: attachment ? ['table' in attachment ? fileView(attachment) : attachment] : [],
    mappings: async () =>
      mappings.map((mapping) => ({ name: mapping.name, source: mapping.source, status: saved(mapping).status })),
    mapping: async (name) => mappings.filter((mapping) => mapping.name === name).map(saved)[0],
    isNameInUse: async (draft) => named(others(draft), draft.mapping.name.trim()) !== undefined,
    listedEntities: async (draft) => others(draft).map(entityListedBy),
    experience: async (draft) => ({ ...NO_EXPERIENCE, precedents: precedentsIn(others(draft), ontology) }),
    sharedBeside: async (draft) => others(draft).filter(bindsOthers),
    async rules() {
      const context = ruleContextOf(ontology, mappings);
      return { rules, revision: 1, context, verdicts: reviewed.map((rule) => judgeRule(rule, context)) };
    },
    async deletionFacts(id) {
      const mapping = mustFind(mappings, id);
      const { columns, nodes, relations, source, filter } = mapping;
      return {
        columns: columns.length,
        nodes: nodes.length,
        relations: relations.length,
        loads: 0,
        rejects: 0,
        source,
        schedules: [],
        hasFilter: filter !== undefined,
        usedBy: brokenBy({ ontology, rules, mappings: mappings.filter((other) => other !== mapping) }, mapping),
      };
    },
    impactOf: async (after) => [
      ...consequencesOf(
        ontology,
        after,
        mappings.map((mapping) => ({ ...saved(mapping), reviewedOn: ontology })),
      ),
      ...ruleImpacts([ontology, after], [mappings, mappings.map(renameCarrier(ontology, after))], reviewed),
    ],
    source: async (name) => sources.filter((source) => source.name === name).map(sourceView)[0],
    sourceFitting: async ({ columns }) =>
      sources.map(sourceView).find(({ files }) => isLaterFileOf(files.at(-1)?.columns ?? [], columns)),
    filesOf: async (draft) => sourceOf(draft).files.map(fileView),
    profile({ id }) {
      const holders = [...sources, { settings: {}, files: attached ? [attached] : [] }];
      const [found] = holders.flatMap(({ settings, files }) =>
        files.filter(({ table }) => table.id === id).map(({ table }) => ({ table, settings })),
      );
      if (!found) throw new Error('The copilot asked about a file that it was not shown');
      return studyTable(engine, found.table, found.settings);
    },
    dryRun: (draft, against) => engine.read((session) => dryRun(session, draft.mapping, around(draft, against))),
    async preview(draft, request) {
      const file = sourceOf(draft).files.at(-1);
      if (!file) throw new Refusal('The source has no file yet, so there are no rows to show.');
      return engine.read((session) => previewMapping(session, draft.mapping, around(draft, ontology), file, request));
    },
  };
}

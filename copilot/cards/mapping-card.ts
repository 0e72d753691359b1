import { checkFit } from '../../engine/model/check-mapping';
import { distinct } from '../../engine/model/collections';
import { columnsIn } from '../../engine/model/column-uses';
import { diffMappings } from '../../engine/model/diff-mapping';
import type { Draft } from '../../engine/model/draft';
import { allows } from '../../engine/model/grants';
import { errorsOf, messagesOf } from '../../engine/model/issue';
import { mappedValues } from '../../engine/model/mapped-values';
import { isErasureList, loadsSomething, type Mapping } from '../../engine/model/mapping';
import type { Ontology } from '../../engine/model/ontology';
import { type PreparedSave, prepareSave } from '../../engine/model/prepare-save';
import { pruneToFit } from '../../engine/model/prune';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import type { Evidence } from '../../engine/model/version';
import { quoted } from '../../engine/model/wording';
import type { WorkspaceView } from '../view';
import type { MappingCard, MappingChange } from './card';

/** Runs Save's own validation. Refuses the change if Save would, or if it causes a problem that was not there. */
export async function proveChange(
  view: WorkspaceView,
  { base, ...draft }: MappingChange,
  ontology: Ontology,
): Promise<PreparedSave & { inherited: string[] }> {
  const prepared = prepareSave(draft.mapping, {
    ontology,
    nameInUse: await view.isNameInUse(draft),
    shared: await view.sharedBeside(draft),
    files: await view.filesOf(draft),
  });
  const before = new Set(messagesOf(errorsOf(checkFit(base.mapping, view.ontology))));
  const problems = messagesOf(errorsOf(prepared.misfits));
  const blockers = [...messagesOf(prepared.refusals), ...problems.filter((message) => !before.has(message))];
  if (blockers.length) throw new Refusal(blockers.slice(0, 10).join(' '));
  return { ...prepared, inherited: problems };
}

async function gatherEvidence(
  view: WorkspaceView,
  draft: Draft,
  mapping: Mapping,
): Promise<{ evidence?: Evidence; notes: string[] }> {
  const runnable = pruneToFit(mapping, view.ontology);
  if (!loadsSomething(runnable) || isErasureList(runnable)) return { notes: [] };
  if (!allows(view.grants, 'data', 'read'))
    return { notes: ['There was no dry run, because that needs read access to data.'] };
  if ((await view.filesOf(draft)).length === 0)
    return { notes: ['There was no dry run, because the source has no file yet.'] };
  try {
    return { evidence: await view.dryRun({ ...draft, mapping: runnable }, view.ontology), notes: [] };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const doubt =
      error.question?.setting === 'dateOrder'
        ? 'whether the day or the month comes first'
        : 'which decimal mark is used';
    return {
      notes: [
        error.question
          ? `The dry run stopped: the cells of ${quoted(error.question.column)} do not settle ${doubt}. Load will ask you.`
          : `The dry run stopped. ${error.message}`,
      ],
    };
  }
}

const PREVIEWED = { rows: 3, columns: 2 };

/** The first formula that the change writes, beside the cells that it reads. */
async function previewFormula(view: WorkspaceView, { base, ...draft }: MappingChange): Promise<MappingCard['preview']> {
  const before = new Set(mappedValues(base.mapping).map(({ value, target }) => `${target} ${value.formula}`));
  const written = mappedValues(draft.mapping).find(
    ({ value, target }) => value.formula && !before.has(`${target} ${value.formula}`),
  );
  if (!written) return undefined;
  const columns = distinct(columnsIn(written.value)).slice(0, PREVIEWED.columns);
  const { titles, rows } = await view.preview(draft, {
    path: written.path,
    columns,
    records: written.path === 'filter' ? 'all' : 'included',
    isUnique: true,
  });
  return { titles, rows: rows.slice(0, PREVIEWED.rows) };
}

async function describeBatch(view: WorkspaceView, { mapping, attachment }: Draft): Promise<string[]> {
  const name = quoted(mapping.source.trim());
  const source = await view.source(mapping.source.trim());
  if (source)
    return attachment && !source.isConnected ? [`${attachment.name} is added to the source ${name} as a batch.`] : [];
  return [`The source ${name} is created${attachment ? `, with ${attachment.name} as its first batch` : ''}.`];
}

export async function mappingCard(
  view: WorkspaceView,
  title: string,
  change: MappingChange,
  notes: string[] = [],
): Promise<MappingCard> {
  const proven = await proveChange(view, change, view.ontology);
  const mapping = { ...change.mapping, columns: proven.mapping.columns };
  const changes = diffMappings(change.base.mapping, mapping);
  if (changes.length === 0) throw new Refusal(`That would change nothing: ${quoted(mapping.name)} is already so.`);
  const dryRun = await gatherEvidence(view, change, proven.mapping);
  return {
    kind: 'mapping',
    title,
    ...change,
    mapping,
    changes,
    notes: [
      ...notes,
      ...proven.relaxed,
      ...proven.inherited.map((problem) => `Already a problem: ${problem}`),
      ...dryRun.notes,
    ],
    onSave: [...(await describeBatch(view, change)), ...proven.cleanUps],
    evidence: dryRun.evidence,
    preview: dryRun.evidence && (await previewFormula(view, change)),
    ontologyRevision: view.ontologyRevision,
  };
}

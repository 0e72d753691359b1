import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { usedColumns } from '../../engine/model/column-uses';
import { allows } from '../../engine/model/grants';
import { CORRECTIONS, fileTypeOf } from '../../engine/model/mapping';
import { withoutExtension } from '../../engine/model/names';
import { named } from '../../engine/model/ontology';
import { Refusal } from '../../engine/model/refusal';
import { CHOICE_NAMES } from '../../engine/model/settings';
import { counted, listed, percent, quoted } from '../../engine/model/wording';
import { automap, isWellCovered } from '../../engine/suggest/automap';
import { SURE } from '../../engine/suggest/match/assign';
import { targetName } from '../../engine/suggest/match/candidate';
import { mergeAutomap } from '../../engine/suggest/merge-automap';
import { type Suggested, suggest } from '../../engine/suggest/suggest';
import { translateValues } from '../../engine/suggest/translate-values';
import type { MappingChange } from '../cards/card';
import { mappingCard } from '../cards/mapping-card';
import { ontologyCard } from '../cards/ontology-card';
import { profileFor } from '../profile';
import { rerank } from '../rerank';
import type { Turn } from '../turn';
import type { WorkspaceView } from '../view';
import { EVERYONE_QUESTION, recommendationFor } from './configure';
import { defineTool, fileName, mappingName, type ToolOutcome } from './define';
import { offerFittingSource } from './fitting-source';

const input = z.object({ file: fileName, mapping: mappingName });
const mapInput = input.extend({
  correction: z
    .enum(CORRECTIONS)
    .exclude(['delete-subjects'])
    .optional()
    .describe('Only if the file corrects what was loaded before'),
});

/** A wrong guess would end nodes, so for a new mapping the file type is only asked about. */
async function fileTypeNotes(view: WorkspaceView, change: MappingChange): Promise<string[]> {
  const { mapping, saved } = change;
  if (
    saved ||
    mapping.fileType ||
    mapping.type ||
    !named(view.ontology.entities, mapping.nodes[0]?.entity ?? '') ||
    !(await view.filesOf(change)).length
  )
    return [];
  const found = await recommendationFor(view, change);
  if (!found) return [EVERYONE_QUESTION];
  return found.fileType === fileTypeOf(mapping)
    ? []
    : [
        `This looks like ${quoted(CHOICE_NAMES[found.fileType])}. ${found.reason} Ask me to recommend a file type to set that.`,
      ];
}

const MOST_DOUBTS = 5;

/** The newly mapped columns that deserve a second look, least likely first. */
function doubtsIn({ suggestions }: Suggested, used: Set<string>, usedBefore: Set<string>): string[] {
  const doubts = suggestions
    .flatMap(({ column: { name, header }, target }) =>
      target && target.score < SURE && used.has(name) && !usedBefore.has(name)
        ? { header: header || name, target }
        : [],
    )
    .sort((a, b) => a.target.score - b.target.score)
    .map(
      ({ header, target }) =>
        `Check ${quoted(header)} → ${targetName(target)} (${percent(target.score)}). ${target.reason}`,
    );
  const more = doubts.length - MOST_DOUBTS;
  return more > 1 ? [...doubts.slice(0, MOST_DOUBTS), `I am not sure of ${more} more columns either.`] : doubts;
}

async function mapOrDraft(request: z.infer<typeof mapInput>, turn: Turn, wantsOntology: boolean): Promise<ToolOutcome> {
  const { view } = turn;
  const { correction } = request;
  // A correction often has the columns of what it corrects, and must not take that mapping's place.
  const { file, change: begun } = await turn.fileWork(request, { mayStartNew: true, startsNew: Boolean(correction) });
  const change = correction
    ? { ...begun, mapping: applyEdits(begun.mapping, [{ op: 'configure', correction }]) }
    : begun;
  const table = { name: withoutExtension(file.name), ...(await profileFor(view, file)) };
  const listedEntities = await view.listedEntities(change);
  const title = `Map ${file.name}`;
  const experience = await view.experience(change);
  const suggested = await rerank(await suggest(table, view.ontology, { experience }), view.ontology, turn.adviser);
  const found = automap(suggested, view.ontology, { extend: false, listedEntities });

  const mayExtend = allows(view.grants, 'ontology', 'write') || found.nodes.length === 0;
  if (found.unmapped.length > 0 && (wantsOntology || (mayExtend && !isWellCovered(suggested, found)))) {
    const base = turn.ontology;
    const strictly = await suggest(table, base, { experience, isStrict: true });
    const drafted = automap(strictly, base, { extend: true, listedEntities });
    if (drafted.nodes.length === 0) {
      const { name, key = [] } = strictly.outline.subject.entity ?? { name: 'an entity' };
      throw new Refusal(
        `${file.name} seems to be about ${name}, but I found no column for its key, ${listed(key)}. Tell me which column to map to it.`,
      );
    }
    const next = { ...change, title, mapping: mergeAutomap(change.mapping, drafted, table.profile.columns) };
    return {
      summary: `${base.entities.length ? `The ontology has no place yet for some columns of ${file.name}, so this card extends it` : `Here is an ontology drafted from ${file.name}`}. Apply it and save it on the Ontology page; the mapping then follows by itself.`,
      cards: [
        await offerFittingSource(
          view,
          await ontologyCard(view, `Ontology for ${file.name}`, drafted.ontology, next),
          file,
        ),
      ],
    };
  }

  const merged = mergeAutomap(change.mapping, found, table.profile.columns);
  const mapping = allows(view.grants, 'data', 'read')
    ? translateValues(change.mapping, merged, view.ontology, suggested)
    : merged;
  const used = new Set(usedColumns(mapping));
  const left = found.unmapped.filter(({ name }) => !used.has(name)).map(({ header, name }) => quoted(header || name));
  const notes = left.length
    ? [`The ontology has no place for ${listed(left)}. Ask me to propose an ontology for the file to add them.`]
    : [];
  const card = await mappingCard(view, title, { ...change, mapping }, [
    ...notes,
    ...doubtsIn(suggested, used, new Set(usedColumns(change.mapping))),
    ...(suggested.failure ? [suggested.failure] : []),
    ...(await fileTypeNotes(view, { ...change, mapping })),
  ]);
  const total = table.profile.columns.length;
  return {
    summary: `${wantsOntology ? 'The ontology already has a place for every column. ' : ''}I mapped ${total - left.length} of the ${counted(total, 'column')} in ${file.name}. Apply puts this in the editor; nothing is stored until you save.`,
    cards: [await offerFittingSource(view, { ...card, ...(mapping !== merged && { quotesCells: true }) }, file)],
  };
}

export const mapFile = defineTool({
  description:
    'Propose a whole mapping for a file: columns, nodes and relations. If the ontology lacks much of it, this proposes that first.',
  input: mapInput,
  needs: ['sources', 'write'],
  proposes: true,
  run: (request, turn) => mapOrDraft(request, turn, false),
});

export const proposeOntology = defineTool({
  description: 'Draft or extend the ontology so that it has a place for every column of a file.',
  input,
  needs: ['sources', 'write'],
  proposes: true,
  run: (request, turn) => mapOrDraft(request, turn, true),
});

// How a mapping treats time: its type, file type, override and special columns.
import { z } from 'zod';
import { applyEdits } from '../../engine/model/apply-edits';
import { sameDocument } from '../../engine/model/document';
import { GUIDE } from '../../engine/model/guide';
import {
  CORRECTIONS,
  FILE_TYPES,
  isErasureList,
  MAPPING_TYPES,
  type Mapping,
  OVERRIDES,
} from '../../engine/model/mapping';
import type { MappingEdit } from '../../engine/model/mapping-edit';
import { named, namesOf } from '../../engine/model/ontology';
import { Refusal } from '../../engine/model/refusal';
import { assignedValue, neededRoles, ROLES, type Role } from '../../engine/model/roles';
import { CHOICE_NAMES } from '../../engine/model/settings';
import { didYouMean, quoted } from '../../engine/model/wording';
import { columnForRole, type Recommendation, recommendFileType } from '../../engine/suggest/file-type';
import type { MappingChange } from '../cards/card';
import { mappingCard } from '../cards/mapping-card';
import { profileFor } from '../profile';
import type { Turn } from '../turn';
import type { WorkspaceView } from '../view';
import { defineTool, mappingName } from './define';
import { columnOrHeader, spokenOf } from './resolve';

/** Gives each role its column, adding to the mapping any that only the file has. `null` clears a role. */
async function withRoles(
  turn: Turn,
  change: MappingChange,
  roles: Partial<Record<Role, string | null>>,
): Promise<Mapping> {
  let { mapping } = change;
  for (const [role, words] of Object.entries(roles) as [Role, string | null | undefined][]) {
    if (words === undefined) continue;
    const found = words ? await columnOrHeader(turn, { ...change, mapping }, words) : undefined;
    const addition: MappingEdit[] = found?.isNew ? [{ op: 'add_column', column: found.column }] : [];
    mapping = applyEdits(mapping, [...addition, { op: 'set_role', role, column: found?.column.name ?? null }]);
  }
  return mapping;
}

/** Fills the roles that the mapping cannot do without, where a header says which column that is. */
async function withNeededRoles(turn: Turn, change: MappingChange): Promise<Mapping> {
  const { mapping } = change;
  const open = neededRoles(mapping).filter((role) => assignedValue(mapping, role) === undefined);
  const file = open.length ? (await turn.view.filesOf(change)).at(-1) : undefined;
  if (!file) return mapping;
  const { columns } = (await profileFor(turn.view, file)).profile;
  // An end date means little without the start.
  const wanted: Role[] = open.includes('validUntil') && !mapping.eventDate ? [...open, 'eventDate'] : open;
  return withRoles(turn, change, Object.fromEntries(wanted.map((role) => [role, columnForRole(columns, role)])));
}

export const configureMapping = defineTool({
  description:
    'Propose how a mapping treats time. temporal: each file lists everyone. transactional-log: a row names one attribute. validity-range: a row has a start and an end. auxiliary: only adds values to existing nodes.',
  input: z.object({
    type: z.enum(MAPPING_TYPES).optional(),
    fileType: z.enum(FILE_TYPES).optional(),
    correction: z.enum(CORRECTIONS).optional(),
    override: z.enum(OVERRIDES).optional(),
    targetGroup: z.string().optional(),
    category: z.string().optional(),
    columns: z
      .partialRecord(z.enum(ROLES), z.string().nullable())
      .optional()
      .describe('The column for each role; null clears one'),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ mapping: name, columns = {}, category, ...settings }, turn) {
    const change = await turn.change(name);
    const configured = applyEdits(change.mapping, [
      { op: 'configure', ...settings },
      { op: 'set', category },
    ]);
    const removals = isErasureList(configured)
      ? configured.nodes.map(({ id }): MappingEdit => ({ op: 'remove_node', node: id }))
      : [];
    const assigned = await withRoles(turn, { ...change, mapping: applyEdits(configured, removals) }, columns);
    const mapping = await withNeededRoles(turn, { ...change, mapping: assigned });
    const chosen = [settings.correction ?? settings.type, settings.fileType, settings.override].flatMap(
      (choice) => choice ?? [],
    );
    const notes = chosen.map((choice) => `${CHOICE_NAMES[choice]}: ${GUIDE[choice].meaning}`);
    return {
      summary: 'Here is that change.',
      cards: [await mappingCard(turn.view, `Configure ${quoted(mapping.name)}`, { ...change, mapping }, notes)],
    };
  },
});

export const recordEvent = defineTool({
  description: 'Propose that each record of a mapping is also an event of the ontology.',
  input: z.object({
    event: z.string(),
    date: z.string().optional().describe('The column with its date'),
    mapping: mappingName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const { events } = turn.view.ontology;
    const event = spokenOf(events, input.event, ({ name }) => [name]);
    if (!event)
      throw new Refusal(
        `The saved ontology has no event ${quoted(input.event)}.${didYouMean(input.event, namesOf(events))}`,
      );
    const change = await turn.change(input.mapping);
    const subject = change.mapping.nodes.find(({ entity }) => entity === event.subject)?.id;
    if (!subject) throw new Refusal(`${event.name} happens to ${event.subject}, and the mapping has no such node.`);
    const added = applyEdits(change.mapping, [{ op: 'add_event', event: event.name, subject }]);
    const dated = await withRoles(turn, { ...change, mapping: added }, { eventDate: input.date });
    const mapping = await withNeededRoles(turn, { ...change, mapping: dated });
    return {
      summary: 'Here is that change.',
      cards: [await mappingCard(turn.view, `Record ${event.name}`, { ...change, mapping })],
    };
  },
});

export const EVERYONE_QUESTION =
  'Does each file list everyone? If so, say so or choose that in the editor, and whoever is missing from a newer file is ended.';

export async function recommendationFor(
  view: WorkspaceView,
  change: MappingChange,
): Promise<Recommendation | undefined> {
  const entity = named(view.ontology.entities, change.mapping.nodes[0]?.entity ?? '');
  const [newest, earlier] = (await view.filesOf(change)).toReversed();
  if (!entity || !newest)
    throw new Refusal('I go by a mapping’s subject and its files, and this one lacks one of them.');
  return recommendFileType(change.mapping, entity, [
    await view.profile(newest),
    earlier && (await view.profile(earlier)),
  ]);
}

export const recommendType = defineTool({
  description: 'Recommend a file type for a mapping from the look of its data, and propose it.',
  input: z.object({ mapping: mappingName }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const change = await turn.change(input.mapping);
    const found = await recommendationFor(turn.view, change);
    if (!found) return { summary: `The data does not show it yet. ${EVERYONE_QUESTION}` };
    const { fileType, roles, reason } = found;
    const verdict = `I recommend ${quoted(CHOICE_NAMES[fileType])}. ${reason}`;
    const mapping = await withRoles(
      turn,
      { ...change, mapping: applyEdits(change.mapping, [{ op: 'configure', fileType }]) },
      roles,
    );
    if (sameDocument(mapping, change.mapping)) return { summary: `${verdict} The mapping is set that way already.` };
    return {
      summary: verdict,
      cards: [
        await mappingCard(turn.view, `Configure ${quoted(mapping.name)}`, { ...change, mapping }, [
          GUIDE[fileType].meaning,
        ]),
      ],
    };
  },
});

import { z } from 'zod';
import { checkMapping } from '../../engine/model/check-mapping';
import { usedColumns } from '../../engine/model/column-uses';
import { describeVault } from '../../engine/model/describe-vault';
import { describeAction } from '../../engine/model/diff-mapping';
import { GUIDE } from '../../engine/model/guide';
import { messagesOf } from '../../engine/model/issue';
import type { Value, Values } from '../../engine/model/mapping';
import { correctionOf, fileTypeOf, typeOf } from '../../engine/model/mapping';
import { findColumn } from '../../engine/model/names';
import { namesOf, ownersOf } from '../../engine/model/ontology';
import { assignedRoles, ROLE_NAMES } from '../../engine/model/roles';
import { CHOICE_NAMES } from '../../engine/model/settings';
import { STATUSES, statusWord } from '../../engine/model/status';
import { counted, listed, quoted } from '../../engine/model/wording';
import { describeDrift } from '../../engine/suggest/drift';
import { driftFor } from '../../engine/suggest/repair-drift';
import { ontologyOnScreen } from '../cards/ontology-card';
import { profileFor } from '../profile';
import { earlierColumns } from '../view';
import { bullets, describeOwner, inWords, MOST_LINES } from '../wording';
import { defineTool, fileName, mappingName } from './define';

const describeValue = ({ column, formula }: Value): string =>
  column === undefined ? (formula === undefined ? 'the log' : inWords(formula)) : quoted(column);

export const listMappings = defineTool({
  description: 'List the saved mappings with their status.',
  input: z.object({ status: z.enum(STATUSES).optional(), search: z.string().optional() }),
  needs: ['sources', 'read'],
  proposes: false,
  async run({ status, search = '' }, { view }) {
    const found = (await view.mappings())
      .filter(
        (mapping) =>
          (status ?? mapping.status) === mapping.status && mapping.name.toLowerCase().includes(search.toLowerCase()),
      )
      .sort((a, b) => STATUSES.indexOf(b.status) - STATUSES.indexOf(a.status));
    const what = `${status ? `${statusWord(status)} ` : ''}mapping`;
    const lines = found.map(
      (mapping) => `${quoted(mapping.name)} reads ${quoted(mapping.source)} and is ${statusWord(mapping.status)}.`,
    );
    return { summary: found.length ? `${counted(found.length, what)}:\n${bullets(lines)}` : `There is no ${what}.` };
  },
});

export const explainMapping = defineTool({
  description:
    'Describe what a mapping does: its nodes, the column behind each property, its relations and unused columns.',
  input: z.object({ mapping: mappingName }),
  needs: ['sources', 'read'],
  proposes: false,
  async run(input, turn) {
    const { mapping } = await turn.draft(input.mapping);
    const used = new Set(usedColumns(mapping).map((reference) => findColumn(mapping.columns, reference)));
    const unused = mapping.columns.filter((column) => !used.has(column));
    const reads = (values: Values): string =>
      listed(
        Object.entries(values).map(([property, value]) => `${property} from ${describeValue(value)}`),
        MOST_LINES,
      );
    const steps = [
      ...mapping.nodes.map(
        (node) =>
          `The node ${quoted(node.id)} is ${node.entity}, ${describeAction(node)}. It takes ${reads(node.properties) || 'nothing'}.`,
      ),
      ...mapping.relations.map(
        ({ relationship, from, to, properties }) =>
          `${relationship} links ${quoted(from)} to ${quoted(to)}${reads(properties) && `, with ${reads(properties)}`}.`,
      ),
      ...mapping.events.map(
        ({ event, subject, properties }) =>
          `${event} happens to ${quoted(subject)}${reads(properties) && `, with ${reads(properties)}`}.`,
      ),
      ...assignedRoles(mapping).map(({ role, value }) => `The ${ROLE_NAMES[role]} comes from ${describeValue(value)}.`),
      ...(mapping.lookup ? [`The lookup has ${reads(mapping.lookup.properties ?? {}) || 'no properties'}.`] : []),
      ...mapping.nodes.flatMap(({ id, intermediate }) =>
        intermediate ? [`For rules alone, ${quoted(id)} takes ${reads(intermediate)}.`] : [],
      ),
      ...(mapping.melt
        ? [
            `A row is one record for ${mapping.melt.mode === 'include' ? 'each of' : 'each column but'} ${listed(mapping.melt.columns.map(quoted)) || 'none'}.`,
          ]
        : []),
      ...(mapping.filter ? [`A record is kept only if ${inWords(mapping.filter)}.`] : []),
      ...describeVault(mapping).map(({ table, details }) => `In the vault, ${table} takes ${details}.`),
      ...(mapping.graph === false ? ['It feeds the vault alone, and nothing of it reaches the graph.'] : []),
    ];
    const opening = `${mapping.name ? quoted(mapping.name) : 'This mapping'} reads ${mapping.source ? `the source ${quoted(mapping.source)}` : 'no source yet'}.`;
    return {
      summary: [
        steps.length
          ? `${opening} For each record:\n${bullets(steps)}`
          : `${opening} It has no nodes yet, so it loads nothing.`,
        ...(steps.length
          ? [
              [correctionOf(mapping) ?? typeOf(mapping), fileTypeOf(mapping)]
                .map((choice) => `${CHOICE_NAMES[choice]}: ${GUIDE[choice].meaning}`)
                .join(' '),
            ]
          : []),
        ...(unused.length ? [`Not used: ${listed(namesOf(unused).map(quoted), MOST_LINES)}.`] : []),
      ].join('\n\n'),
      details: { columns: mapping.columns.slice(0, MOST_LINES) },
    };
  },
});

export const checkMappingTool = defineTool({
  description: 'Say what is wrong with a mapping, and why it has its status. Changes nothing.',
  input: z.object({ mapping: mappingName }),
  needs: ['sources', 'read'],
  proposes: false,
  async run(input, turn) {
    const { view } = turn;
    const draft = await turn.draft(input.mapping);
    const { mapping } = draft;
    const saved = draft.saved && (await view.mapping(mapping.name));
    const files = await view.filesOf(draft);
    const newest = files.at(-1);
    const drift = newest ? describeDrift(driftFor(mapping, newest.columns, earlierColumns(files))) : [];
    const problems = [
      ...messagesOf(checkMapping(mapping, view.ontology)),
      ...drift.map((line) => `In ${newest?.name}: ${line}`),
    ];
    const sinceReview = saved && saved.verdict.status !== 'invalid' ? saved.verdict.reasons : [];
    return {
      summary: [
        ...(saved ? [`${quoted(mapping.name)} is ${statusWord(saved.status)}.`] : []),
        ...(sinceReview.length ? [`Since it was last reviewed, the ontology changed:\n${bullets(sinceReview)}`] : []),
        problems.length
          ? `${counted(problems.length, 'problem')}:\n${bullets(problems)}`
          : 'It fits the ontology and its files.',
        ...(saved?.status === 'invalid' && saved.verdict.status !== 'invalid'
          ? ['Re-validate it to clear the status.']
          : []),
      ].join('\n\n'),
    };
  },
});

export const searchOntology = defineTool({
  description: 'Look up entities, relationships and properties of the ontology by a word in their name or description.',
  input: z.object({ search: z.string().optional().describe('Leave out for an overview.') }),
  needs: ['ontology', 'read'],
  proposes: false,
  async run({ search = '' }, { view }) {
    const mentions = ({ name, description = '' }: { name: string; description?: string }): boolean =>
      `${name} ${description}`.toLowerCase().includes(search.toLowerCase());
    const lines = ownersOf(ontologyOnScreen(view)).flatMap((owner) => {
      if (mentions(owner)) return [describeOwner(owner, owner.properties, search ? MOST_LINES : 8)];
      const properties = owner.properties.filter(mentions);
      return properties.length ? [describeOwner(owner, properties, 12)] : [];
    });
    return {
      summary: lines.length
        ? bullets(lines)
        : search
          ? `Nothing in the ontology mentions ${quoted(search)}.`
          : 'The ontology is empty.',
    };
  },
});

export const describeFile = defineTool({
  description: 'Describe a file: its columns, their types and a few samples.',
  input: z.object({ file: fileName, mapping: mappingName }),
  needs: ['sources', 'read'],
  proposes: false,
  async run(input, turn) {
    const { file } = await turn.fileWork(input);
    const { profile } = await profileFor(turn.view, file);
    const lines = profile.columns.map(({ header, name, type }) => `${quoted(header || name)}: ${type}`);
    return {
      summary: `${file.name} has ${counted(profile.rowCount, 'record')} and ${counted(lines.length, 'column')}:\n${bullets(lines)}`,
      details: { columns: profile.columns.slice(0, MOST_LINES).map(({ name, samples }) => ({ name, samples })) },
    };
  },
});

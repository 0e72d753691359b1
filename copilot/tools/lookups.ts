// Lookups, and the rules that use them.

import { z } from 'zod';
import { canTake, ruleProperties } from '../../engine/model/check-rules';
import { FILE_TYPES } from '../../engine/model/mapping';
import { freeName } from '../../engine/model/names';
import { named, namesOf } from '../../engine/model/ontology';
import { Refusal } from '../../engine/model/refusal';
import { describeRule, type Rule } from '../../engine/model/rules';
import { statusWord } from '../../engine/model/status';
import { counted, didYouMean, listed, quoted } from '../../engine/model/wording';
import { asLookup, likelyFills, ruleNameFor } from '../../engine/suggest/lookups';
import { newColumns } from '../../engine/suggest/new-columns';
import { mappingCard } from '../cards/mapping-card';
import { rulesCard, rulesOnScreen, rulesRepairCard } from '../cards/rules-card';
import { profileFor } from '../profile';
import type { Turn } from '../turn';
import { bullets } from '../wording';
import { defineTool, fileName, type ToolOutcome } from './define';
import { noColumn, spokenColumn, spokenOf } from './resolve';

export const makeLookup = defineTool({
  description: 'Propose a lookup mapping for a file: a table of values by key, for rules and formulas.',
  input: z.object({
    key: z.string().optional().describe('The key column; by default the first'),
    fileType: z.enum(FILE_TYPES).optional(),
    file: fileName,
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ fileType = 'static-map', ...input }, turn) {
    const { file, change } = await turn.fileWork(input, { mayStartNew: true });
    if (change.mapping.nodes.length)
      throw new Refusal(
        `${quoted(change.mapping.name)} feeds the graph, which a lookup does not. Attach the lookup’s own file.`,
      );
    const { profile } = await profileFor(turn.view, file);
    const columns = [...change.mapping.columns, ...newColumns(change.mapping, profile.columns).columns];
    const key = input.key ? spokenColumn(columns, input.key) : columns[0];
    if (!key) throw noColumn(input.key ?? '', namesOf(columns));
    const mapping = asLookup({ ...change.mapping, columns }, fileType, key);
    return {
      summary: 'Here is the lookup. Once it is saved, ask me to connect a property to it.',
      cards: [await mappingCard(turn.view, `Make ${file.name} a lookup`, { ...change, mapping })],
    };
  },
});

async function proposeRules(turn: Turn, title: string, edit: (rules: Rule[]) => Rule[]): Promise<ToolOutcome> {
  const earlier = turn.cards.find((card) => card.kind === 'rules')?.rules ?? (await rulesOnScreen(turn.view));
  return {
    summary: 'Here is that change. Apply it, then save it on the Rules page.',
    cards: [await rulesCard(turn.view, title, edit(earlier))],
  };
}

function find<T extends { name: string }>(elements: readonly T[], words: string, lack: string): T {
  const found = spokenOf(elements, words, ({ name }) => [name]);
  if (!found) throw new Refusal(`${lack} ${quoted(words)}.${didYouMean(words, namesOf(elements))}`);
  return found;
}

async function propertyCalled({ view }: Turn, words: string): Promise<{ entity: string; property: string }> {
  const { context } = await view.rules();
  const all = view.ontology.entities.flatMap(({ name: entity }) =>
    ruleProperties(entity, context).map(({ name }) => ({ entity, property: name, name: `${entity}.${name}` })),
  );
  const bare = all.filter(({ property }) => spokenOf([property], words, (name) => [name]));
  if (bare.length > 1) throw new Refusal(`Which do you mean: ${namesOf(bare).join(' or ')}?`);
  return bare[0] ?? find(all, words, 'The ontology has no property');
}

export const connectLookup = defineTool({
  description: 'Propose a rule that looks a property up in a saved lookup, and fills other properties or replaces it.',
  input: z.object({
    property: z.string().describe('What is looked up, as Entity.property'),
    lookup: z.string(),
    fill: z.array(z.string()).optional().describe('Properties to fill; by default the like-named'),
    replaceWith: z.string().optional().describe('Or the lookup’s property that replaces it'),
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run(input, turn) {
    const { context } = await turn.view.rules();
    const lookup = find(context.lookups, input.lookup, 'There is no saved lookup');
    const { entity, property } = await propertyCalled(turn, input.property);
    const key = named(turn.view.ontology.entities, entity)?.key ?? [];
    const open = ruleProperties(entity, context).filter(({ name }) => name !== property && !key.includes(name));
    const wanted = input.fill?.map((words) =>
      find(open, words.replace(`${entity}.`, ''), `${entity} has no property to fill named`),
    );
    const set = likelyFills(lookup, wanted ?? open, entity);
    for (const target of wanted?.filter(({ name }) => !Object.hasOwn(set, name)) ?? []) {
      const [only, other] = lookup.properties.filter((given) => canTake(target, given));
      if (!only || other)
        throw new Refusal(
          `I cannot tell which property of ${quoted(lookup.name)} fills ${target.name}. Use Connect to lookup in the mapping’s editor.`,
        );
      set[target.name] = only.name;
    }
    const replacement =
      input.replaceWith && find(lookup.properties, input.replaceWith, `${quoted(lookup.name)} has no property`).name;
    if (!replacement && Object.keys(set).length === 0)
      throw new Refusal(
        `${entity} has no property like ${listed(namesOf(lookup.properties).map(quoted))}. Add one to the ontology, or say which of those replaces ${property}.`,
      );
    return proposeRules(turn, `Connect ${entity}.${property} to ${quoted(lookup.name)}`, (rules) => {
      const common = { name: ruleNameFor(entity, property, lookup.name, rules), entity, lookup: lookup.name };
      return [
        ...rules,
        replacement
          ? { ...common, kind: 'replace', property, with: replacement }
          : { ...common, kind: 'augment', key: property, set },
      ];
    });
  },
});

export const editRules = defineTool({
  description:
    'Propose to repair the rules, remove one, or add one that computes a property from others, read as property("name").',
  input: z.object({
    action: z.enum(['repair', 'remove', 'compute']),
    name: z.string().optional().describe('The rule to remove, or the Entity.property to compute'),
    formula: z.string().optional(),
  }),
  needs: ['sources', 'write'],
  proposes: true,
  async run({ action, name = '', formula = '' }, turn) {
    const { view } = turn;
    if (action === 'repair') {
      const card = await rulesRepairCard(view);
      return card ? { summary: 'Here is a repair.', cards: [card] } : { summary: 'No rule needs a repair.' };
    }
    if (action === 'remove')
      return proposeRules(turn, 'Remove a rule', (rules) =>
        rules.toSpliced(rules.indexOf(find(rules, name, 'There is no rule')), 1),
      );
    const { entity, property } = await propertyCalled(turn, name);
    return proposeRules(turn, `Compute ${entity}.${property}`, (rules) => [
      ...rules,
      {
        name: freeName(`Compute ${entity}.${property}`, (taken) => named(rules, taken) !== undefined),
        entity,
        kind: 'compute',
        property,
        formula,
      },
    ]);
  },
});

export const listRules = defineTool({
  description: 'List the saved rules, in order, and the lookups.',
  input: z.object({}),
  needs: ['sources', 'read'],
  proposes: false,
  async run(_, { view }) {
    const { rules, verdicts, context } = await view.rules();
    const lines = rules.map((rule, index) => {
      const { status = 'valid', reasons = [] } = verdicts[index] ?? {};
      return [
        `${quoted(rule.name)} (${rule.enabled === false ? 'disabled' : statusWord(status)}): ${describeRule(rule)}`,
        ...reasons,
      ].join(' ');
    });
    const lookups = context.lookups.map(
      ({ name, properties }) =>
        `${quoted(name)} has ${listed(
          properties.map((one) => `${one.name} (${one.type})`),
          20,
        )}.`,
    );
    return {
      summary: [
        lines.length
          ? `${counted(lines.length, 'rule')}, run in this order:\n${bullets(lines)}`
          : 'There are no rules yet.',
        ...(lookups.length ? [`${counted(lookups.length, 'lookup')}:\n${bullets(lookups)}`] : []),
      ].join('\n\n'),
    };
  },
});

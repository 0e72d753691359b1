import { problemWith, typeFormula } from '../../engine/formula/check';
import { applyEdits } from '../../engine/model/apply-edits';
import { formulaScopeOf } from '../../engine/model/check-formulas';
import type { MappedNode, Mapping, Value } from '../../engine/model/mapping';
import type { MappingEdit } from '../../engine/model/mapping-edit';
import { freeName, normaliseName } from '../../engine/model/names';
import {
  isEvent,
  isRelationship,
  named,
  namesOf,
  type Ontology,
  type Owner,
  ownersOf,
  type PropertyType,
} from '../../engine/model/ontology';
import { applyOntologyEdits } from '../../engine/model/ontology-edit';
import { Refusal } from '../../engine/model/refusal';
import { didYouMean, quoted } from '../../engine/model/wording';
import { isLabel } from '../../engine/suggest/identifiers';
import { matchProperties } from '../../engine/suggest/match-properties';
import { meaningOf } from '../../engine/suggest/words';
import type { MappingChange } from '../cards/card';
import { mappingCard } from '../cards/mapping-card';
import type { Turn } from '../turn';
import type { ToolOutcome } from './define';
import { type FoundColumn, spokenNode, spokenOf } from './resolve';

type Feed = FoundColumn | { formula: string };

interface Target {
  owner: Owner;
  node?: MappedNode;
}

const propertyIn = ({ properties }: Owner, words: string): string | undefined =>
  spokenOf(properties, words, ({ name }) => [name])?.name;

/** Everything in the mapping that can take a column, the subject first. */
function targetsIn(mapping: Mapping, ontology: Ontology): Target[] {
  const owners = [
    ...mapping.nodes.map((node) => ({ node, owner: named(ontology.entities, node.entity) })),
    ...mapping.relations.map(({ relationship }) => ({ owner: named(ontology.relationships, relationship) })),
    ...mapping.events.map(({ event }) => ({ owner: named(ontology.events, event) })),
  ];
  return owners.flatMap(({ owner, ...rest }) => (owner ? [{ owner, ...rest }] : []));
}

function targetNamed(words: string, mapping: Mapping, ontology: Ontology): Target | undefined {
  const node = spokenNode(mapping, words);
  const owner = node
    ? named(ontology.entities, node.entity)
    : spokenOf(ownersOf(ontology), words, ({ name }) => [name]);
  return owner && { owner, node };
}

/** Reads `Employee.job`, `employee job`, `job` or `Employee`; with no property named, the column's likeliest. */
function resolveTarget(words: string, feed: Feed, mapping: Mapping, ontology: Ontology): Target & { property: string } {
  const all = targetsIn(mapping, ontology);
  const holder = all.find(({ owner }) => propertyIn(owner, words));
  if (holder) return { ...holder, property: propertyIn(holder.owner, words) as string };
  for (const gap of words.matchAll(/[.\s]+/g)) {
    const [target, rest] = [
      targetNamed(words.slice(0, gap.index), mapping, ontology),
      words.slice(gap.index + gap[0].length),
    ];
    if (target)
      return { ...target, property: propertyIn(target.owner, rest) ?? (gap[0] === '.' ? rest : normaliseName(rest)) };
  }
  if (words.includes('.')) {
    const [name = ''] = words.split('.');
    throw new Refusal(`The ontology has no entity ${quoted(name)}.${didYouMean(name, namesOf(ontology.entities))}`);
  }
  const whole = targetNamed(words, mapping, ontology);
  const candidates = whole ? [whole] : all;
  if (!candidates[0]) throw new Refusal('Say which entity the property belongs to, as in Employee.name.');
  if (words && !whole) return { ...candidates[0], property: normaliseName(words) };

  if (!('column' in feed))
    throw new Refusal(`Say which property the formula is for, as in ${candidates[0].owner.name}.name.`);
  const { column, profile } = feed;
  const matchable = profile ?? { name: column.name, header: column.displayName ?? column.name };
  for (const target of candidates) {
    const property = matchProperties([matchable], target.owner.properties, meaningOf(target.owner.name)).get(matchable);
    if (property) return { ...target, property: property.name };
  }
  throw new Refusal(
    `I found no property that fits ${quoted(column.name)}. Name one, as in ${candidates[0].owner.name}.${column.name}.`,
  );
}

function editsFor(
  { owner, node, property }: Target & { property: string },
  value: Value,
  mapping: Mapping,
): MappingEdit[] {
  if (isRelationship(owner)) {
    const relation = mapping.relations.find(({ relationship }) => relationship === owner.name);
    if (!relation) throw new Refusal(`The mapping has no ${owner.name} relation yet. Link its two nodes first.`);
    return [
      {
        op: 'map_relation_property',
        relationship: owner.name,
        from: relation.from,
        to: relation.to,
        property,
        ...value,
      },
    ];
  }
  if (isEvent(owner)) {
    const { event, subject } = mapping.events.find((mapped) => mapped.event === owner.name) ?? {};
    if (!event || !subject) throw new Refusal(`The mapping does not record ${owner.name} yet. Add that event first.`);
    return [{ op: 'map_event_property', event, subject, property, ...value }];
  }
  if (node) return [{ op: 'map_property', node: node.id, property, ...value }];
  const id = freeName(normaliseName(owner.name), (taken) => mapping.nodes.some((other) => other.id === taken));
  return [
    { op: 'add_node', node: id, entity: owner.name, action: owner.key?.length ? 'merge' : 'create' },
    { op: 'map_property', node: id, property, ...value },
  ];
}

function typeFor(feed: Feed, mapping: Mapping): PropertyType {
  if ('column' in feed) return feed.profile && !isLabel(feed.profile) ? feed.profile.valueType : 'text';
  const scope = formulaScopeOf(mapping);
  const type = problemWith(feed.formula, scope) ? 'text' : typeFormula(feed.formula, scope).type;
  return type === 'any' || type === 'format' ? 'text' : type;
}

/** Proposes feeding the property that the words name. If the ontology lacks it, adding it comes first. */
export async function feedProperty(turn: Turn, change: MappingChange, words: string, feed: Feed): Promise<ToolOutcome> {
  const { view } = turn;
  const targetIn = (mapping: Mapping): ReturnType<typeof resolveTarget> =>
    resolveTarget(words.trim(), feed, mapping, view.ontology);
  const value = 'column' in feed ? { column: feed.column.name } : feed;
  // If it waits for the ontology, it is made again on the mapping of a later call, which lacks the columns added for it.
  const fed = (mapping: Mapping): Mapping => {
    const lacking = change.mapping.columns.filter(({ name }) => !named(mapping.columns, name));
    return applyEdits(
      { ...mapping, columns: [...mapping.columns, ...lacking] },
      editsFor(targetIn(mapping), value, mapping),
    );
  };
  const mapping = fed(change.mapping);
  const { owner, property } = targetIn(change.mapping);
  const title =
    'column' in feed
      ? `Map ${quoted(feed.column.displayName ?? feed.column.name)} to ${owner.name}.${property}`
      : `Compute ${owner.name}.${property}`;
  if (named(owner.properties, property))
    return { summary: 'Here is that change.', cards: [await mappingCard(view, title, { ...change, mapping })] };

  const ontology = applyOntologyEdits(turn.ontology, [
    { op: 'add_property', owner: owner.name, property, type: typeFor(feed, mapping) },
  ]);
  return {
    summary: `${owner.name} has no property ${quoted(property)} yet, so this card adds it.${didYouMean(property, namesOf(owner.properties))} Once you save the ontology, the mapping change follows.`,
    cards: [await turn.cardBefore(`Add ${owner.name}.${property}`, ontology, { ...change, title }, fed)],
  };
}

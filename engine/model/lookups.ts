// Lookup mappings and intermediate properties: what rules and formulas can read besides the graph's own properties.
import type { LookupShape } from '../formula/check';
import { referencesIn, renameReferences } from '../formula/references';
import { distinct, distinctBy } from './collections';
import { errorAt, type Issue } from './issue';
import { mappedValues } from './mapped-values';
import { feedsGraph, fileTypeOf, isEnabled, type Mapping } from './mapping';
import type { Property } from './ontology';
import { quoted } from './wording';

export const isLookup = ({ type }: Mapping): boolean => type === 'lookup';

const typedProperties = (values: Record<string, { type: Property['type'] }> = {}): Property[] =>
  Object.entries(values).map(([name, { type }]) => ({ name, type }));

const firstOfEach = (properties: readonly Property[]): Property[] => distinctBy(properties, ({ name }) => name);

/** The enabled lookup mappings that each name stands for. A mapping's own name outranks a group's. */
export function lookupMembers(mappings: readonly Mapping[]): Map<string, Mapping[]> {
  const lookups = mappings.filter((mapping) => isLookup(mapping) && isEnabled(mapping));
  const groups = Map.groupBy(
    lookups.filter(({ targetGroup }) => targetGroup),
    ({ targetGroup }) => targetGroup as string,
  );
  return new Map([...groups, ...lookups.map((mapping): [string, Mapping[]] => [mapping.name, [mapping]])]);
}

export const lookupProperties = (members: readonly Mapping[]): Property[] =>
  firstOfEach(members.flatMap(({ lookup }) => typedProperties(lookup?.properties)));

export const lookupShapes = (mappings: readonly Mapping[]): LookupShape[] =>
  [...lookupMembers(mappings)].map(([name, members]) => ({
    name,
    isGroup: members[0]?.name !== name,
    isStatic: members.every((mapping) => fileTypeOf(mapping) === 'static-map'),
    properties: lookupProperties(members),
  }));

const allIntermediates = (mappings: readonly Mapping[], entity: string): Property[] =>
  mappings
    .filter((mapping) => isEnabled(mapping) && feedsGraph(mapping))
    .flatMap(({ nodes }) =>
      nodes.filter((node) => node.entity === entity).flatMap(({ intermediate }) => typedProperties(intermediate)),
    );

export const intermediatesOf = (mappings: readonly Mapping[], entity: string): Property[] =>
  firstOfEach(allIntermediates(mappings, entity));

function retyped(properties: readonly Property[], path: string, whose: string): Issue[] {
  return [...Map.groupBy(properties, ({ name }) => name)]
    .filter(([, alike]) => distinct(alike.map(({ type }) => type)).length > 1)
    .map(([name]) => errorAt(path, 'type_clash', `The mappings of ${whose} give ${quoted(name)} different types.`));
}

/** Where the mapping disagrees with `others` about what they share. */
export function checkAgreement(mapping: Mapping, others: readonly Mapping[]): Issue[] {
  const group =
    isLookup(mapping) && mapping.targetGroup
      ? [
          mapping,
          ...others.filter((other) => isLookup(other) && isEnabled(other) && other.targetGroup === mapping.targetGroup),
        ]
      : [];
  const whose = `the target group ${quoted(mapping.targetGroup ?? '')}`;
  const mixesStatic = distinct(group.map((member) => fileTypeOf(member) === 'static-map')).length > 1;
  return [
    ...retyped(
      group.flatMap(({ lookup }) => typedProperties(lookup?.properties)),
      'lookup',
      whose,
    ),
    ...(mixesStatic
      ? [errorAt('fileType', 'bad_file_type', `Either all lookups of ${whose} are static maps, or none is.`)]
      : []),
    ...distinct(mapping.nodes.filter(({ intermediate }) => intermediate).map(({ entity }) => entity)).flatMap(
      (entity) => retyped(allIntermediates([mapping, ...others], entity), 'nodes', entity),
    ),
  ];
}

export const lookupsUsedBy = (mapping: Mapping): string[] =>
  distinct(mappedValues(mapping).flatMap(({ value: { formula } }) => (formula ? referencesIn(formula, 'lookup') : [])));

export function withLookupRenamed(mapping: Mapping, from: string, to: string): Mapping {
  const renamed = structuredClone(mapping);
  for (const {
    value: { formula },
    set,
  } of mappedValues(renamed))
    if (formula) set({ formula: renameReferences(formula, 'lookup', (name) => (name === from ? to : name)) });
  return renamed;
}

/** Whether other mappings or rules may depend on it. */
export const isShared = (mapping: Mapping): boolean =>
  isLookup(mapping) || mapping.nodes.some(({ intermediate }) => intermediate);

/** Whether a Save must look at it, to see that the two agree. */
export const bindsOthers = (mapping: Mapping): boolean => isShared(mapping) || mapping.vault !== undefined;

/** The name that rules and formulas knew a lookup by and the one that they must use now, if its Save changes that. */
export function lookupRenames(before: Mapping, after: Mapping, others: readonly Mapping[]): [string, string][] {
  if (!isLookup(before) || !isLookup(after)) return [];
  const isStillKnown = (name: string): boolean =>
    [after, ...others].some((mapping) => isLookup(mapping) && [mapping.name, mapping.targetGroup].includes(name));
  const renames: [string, string][] = [
    [before.name, after.name],
    [before.targetGroup ?? before.name, after.targetGroup ?? after.name],
  ];
  return renames.filter(([from], index) => !isStillKnown(from) && (index === 0 || from !== before.name));
}

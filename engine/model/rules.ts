import { z } from 'zod';
import { referencesIn, renameReferences } from '../formula/references';
import { documentObject } from './document';
import { LIMITS } from './limits';
import { nameSchema } from './names';
import { listed, quoted } from './wording';

const common = {
  name: nameSchema,
  description: z.string().optional(),
  enabled: z.boolean().optional(),
  entity: nameSchema,
};

export const ruleSchema = z.discriminatedUnion('kind', [
  documentObject({
    ...common,
    kind: z.literal('augment'),
    lookup: nameSchema,
    key: nameSchema,
    set: z.record(nameSchema, nameSchema),
  }),
  documentObject({ ...common, kind: z.literal('replace'), lookup: nameSchema, property: nameSchema, with: nameSchema }),
  documentObject({ ...common, kind: z.literal('compute'), property: nameSchema, formula: z.string() }),
]);

export const rulesSchema = z.array(ruleSchema).max(LIMITS.rules);

export type Rule = z.infer<typeof ruleSchema>;
export type LookupRule = Exclude<Rule, { kind: 'compute' }>;

/** The property that is looked up, and for each property that is set the lookup's property. */
export const lookingOf = (rule: LookupRule): { key: string; set: Record<string, string> } =>
  rule.kind === 'augment' ? rule : { key: rule.property, set: { [rule.property]: rule.with } };

export const propertiesSetBy = (rule: Rule): string[] =>
  rule.kind === 'compute' ? [rule.property] : Object.keys(lookingOf(rule).set);

export const propertiesReadBy = (rule: Rule): string[] =>
  rule.kind === 'compute' ? referencesIn(rule.formula, 'property') : [lookingOf(rule).key];

export const usesProperty = (rule: Rule, property: string): boolean =>
  [...propertiesSetBy(rule), ...propertiesReadBy(rule)].includes(property);

type Rename = (name: string) => string;

export function renamedRule(rule: Rule, renames: Partial<Record<'entity' | 'property' | 'lookup', Rename>>): Rule {
  const same: Rename = (name) => name;
  const { entity = same, property = same, lookup = same } = renames;
  const moved = { entity: entity(rule.entity) };
  if (rule.kind === 'compute') {
    const formula = renameReferences(renameReferences(rule.formula, 'property', property), 'lookup', lookup);
    return { ...rule, ...moved, property: property(rule.property), formula };
  }
  if (rule.kind === 'replace')
    return { ...rule, ...moved, lookup: lookup(rule.lookup), property: property(rule.property) };
  const set = Object.fromEntries(Object.entries(rule.set).map(([name, taken]) => [property(name), taken]));
  return { ...rule, ...moved, lookup: lookup(rule.lookup), key: property(rule.key), set };
}

export function describeRule(rule: Rule): string {
  if (rule.kind === 'compute') return `Sets ${rule.entity}.${rule.property} to ${rule.formula}`;
  if (rule.kind === 'replace')
    return `Replaces ${rule.entity}.${rule.property} with the ${rule.with} that ${quoted(rule.lookup)} has for it, or with unknown.`;
  const fills = Object.entries(rule.set).map(([property, taken]) => `${property} from ${taken}`);
  return `Looks up ${rule.entity}.${rule.key} in ${quoted(rule.lookup)} and fills, where unknown, ${listed(fills)}.`;
}

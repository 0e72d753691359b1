import { describeProblem, formulaTypeOf, type LookupShape, problemWith } from '../formula/check';
import { repeatedAt } from './collections';
import { sameDocument } from './document';
import { errorAt, type Issue } from './issue';
import { LIMITS } from './limits';
import { intermediatesOf, lookupShapes } from './lookups';
import type { Mapping } from './mapping';
import { named, namesOf, type Ontology, type Property } from './ontology';
import { type LookupRule, lookingOf, propertiesSetBy, type Rule } from './rules';
import { didYouMean, quoted } from './wording';

/** All that rules may name. */
export interface RuleContext {
  ontology: Ontology;
  lookups: LookupShape[];
  intermediates: { entity: string; properties: Property[] }[];
}

export const ruleContextOf = (ontology: Ontology, mappings: readonly Mapping[]): RuleContext => ({
  ontology,
  lookups: lookupShapes(mappings),
  intermediates: ontology.entities.map(({ name }) => ({ entity: name, properties: intermediatesOf(mappings, name) })),
});

export const ruleProperties = (entity: string, { ontology, intermediates }: RuleContext): Property[] => [
  ...(named(ontology.entities, entity)?.properties ?? []),
  ...(intermediates.find((one) => one.entity === entity)?.properties ?? []),
];

export const canTake = (target: Property, given: Property): boolean => formulaTypeOf(target.type) === given.type;

const lacks = (whose: string, name: string, known: readonly { name: string }[]): string =>
  `${whose} ${quoted(name)}.${didYouMean(name, namesOf(known))}`;

function lookupProblems(rule: LookupRule, properties: readonly Property[], { lookups }: RuleContext): string[] {
  const lookup = named(lookups, rule.lookup);
  if (!lookup) return [lacks('There is no enabled lookup', rule.lookup, lookups)];
  const { key, set } = lookingOf(rule);
  const keyType = named(properties, key)?.type;
  if (!keyType) return [lacks(`${rule.entity} has no property`, key, properties)];
  if (keyType === 'list' || (rule.kind === 'replace' && keyType !== 'text'))
    return [
      `${rule.entity}.${key} is ${keyType}, which cannot be ${rule.kind === 'replace' ? 'replaced: that takes text' : 'a key'}.`,
    ];
  if (Object.keys(set).length === 0) return ['It sets no property.'];
  return Object.entries(set).flatMap(([name, taken]) => {
    const [target, given] = [named(properties, name), named(lookup.properties, taken)];
    if (!given) return [lacks(`${quoted(lookup.name)} has no property`, taken, lookup.properties)];
    return !target || canTake(target, given)
      ? []
      : [`${rule.entity}.${name} is ${target.type}, and ${taken} is ${given.type}.`];
  });
}

/** Why the rule cannot run, in sentences. */
export function ruleProblems(rule: Rule, context: RuleContext): string[] {
  const entity = named(context.ontology.entities, rule.entity);
  if (!entity) return [lacks('The ontology has no entity', rule.entity, context.ontology.entities)];
  const properties = ruleProperties(rule.entity, context);
  const targets = propertiesSetBy(rule).flatMap((name) => {
    if (!named(properties, name)) return [lacks(`${entity.name} has no property`, name, properties)];
    return entity.key?.includes(name) ? [`${entity.name}.${name} is part of the key, which no rule can change.`] : [];
  });
  if (targets.length) return targets;
  if (rule.kind !== 'compute') return lookupProblems(rule, properties, context);
  const problem = problemWith(
    rule.formula,
    { properties, lookups: context.lookups },
    named(properties, rule.property)?.type,
  );
  return problem ? [`The formula, ${describeProblem(rule.formula, problem)}`] : [];
}

export function checkRuleNames(rules: readonly Rule[]): Issue[] {
  const names = rules.map(({ name }) => name.trim());
  return [
    ...(names.includes('') ? [errorAt(`rules.${names.indexOf('')}`, 'no_name', 'Every rule needs a name.')] : []),
    ...repeatedAt(names).map((index) =>
      errorAt(`rules.${index}`, 'name_in_use', `Two rules are named ${quoted(`${names[index]}`)}.`),
    ),
  ];
}

/** A disabled rule stops nothing. */
export const checkRules = (rules: readonly Rule[], context: RuleContext): Issue[] => [
  ...checkRuleNames(rules),
  ...rules.flatMap((rule, index) =>
    rule.enabled === false
      ? []
      : ruleProblems(rule, context).map((problem) =>
          errorAt(`rules.${index}`, 'bad_rule', `Rule ${quoted(rule.name)}: ${problem}`),
        ),
  ),
];

/** A rule that the ontology has left behind may stay as it is while others are saved. */
export function checkRulesToSave(rules: readonly Rule[], saved: readonly Rule[], context: RuleContext): Issue[] {
  const isKept = (rule: Rule): boolean => saved.some((other) => sameDocument(other, rule));
  return [
    ...(rules.length > LIMITS.rules
      ? [errorAt('rules', 'too_many', `A workspace has at most ${LIMITS.rules} rules.`)]
      : []),
    ...checkRules(
      rules.map((rule) => (isKept(rule) ? { ...rule, enabled: false } : rule)),
      context,
    ),
  ];
}

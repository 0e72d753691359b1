import type { LookupShape } from '~/engine/formula/check';
import type { Rule } from '~/engine/model/rules';

export const RULE_KINDS: Record<Rule['kind'], { label: string; description: string }> = {
  augment: { label: 'Augment', description: 'Fills other properties from a lookup, where they are unknown.' },
  replace: { label: 'Replace', description: 'Swaps a text for what a lookup has for it, or for unknown.' },
  compute: { label: 'Compute', description: 'Sets a property from a formula over the others.' },
};

export function blankRule(
  kind: Rule['kind'],
  common: Pick<Rule, 'name' | 'entity' | 'description' | 'enabled'>,
  property = '',
  lookup = '',
): Rule {
  if (kind === 'compute') return { ...common, kind, property, formula: '' };
  return kind === 'augment'
    ? { ...common, kind, lookup, key: property, set: {} }
    : { ...common, kind, lookup, property, with: '' };
}

export const lookupOptions = (lookups: readonly LookupShape[]): { group: string; items: string[] }[] =>
  [false, true]
    .map((areGroups) => ({
      group: areGroups ? 'Target groups' : 'Lookups',
      items: lookups.filter(({ isGroup = false }) => isGroup === areGroups).map(({ name }) => name),
    }))
    .filter(({ items }) => items.length);

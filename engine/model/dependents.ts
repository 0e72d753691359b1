import { checkAmong } from './check-mapping';
import { ruleContextOf, ruleProblems } from './check-rules';
import { isShared } from './lookups';
import type { Mapping } from './mapping';
import type { Ontology } from './ontology';
import type { Rule } from './rules';
import { quoted } from './wording';

export interface Neighbours {
  ontology: Ontology;
  /** The other mappings that are shared or use a lookup. */
  mappings: readonly Mapping[];
  rules: readonly Rule[];
}

/** Those of the rules and mappings, in words, that work with `before` and would not with `after` in its place, or with nothing. */
export function brokenBy({ ontology, mappings, rules }: Neighbours, before: Mapping, after?: Mapping): string[] {
  if (!isShared(before)) return [];
  const failing = (own: Mapping[]): string[] => {
    const shared = [...own, ...mappings.filter(isShared)];
    const context = ruleContextOf(ontology, shared);
    const othersThan = (mapping: Mapping): Mapping[] => shared.filter((other) => other !== mapping);
    return [
      ...rules.filter((rule) => ruleProblems(rule, context).length).map(({ name }) => `the rule ${quoted(name)}`),
      ...mappings
        .filter((mapping) => checkAmong(mapping, ontology, othersThan(mapping)).length)
        .map(({ name }) => `the mapping ${quoted(name)}`),
    ];
  };
  const already = new Set(failing([before]));
  return failing(after ? [after] : []).filter((one) => !already.has(one));
}

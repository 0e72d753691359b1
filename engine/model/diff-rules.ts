import { sameDocument } from './document';
import { named, namesOf } from './ontology';
import { describeRule, type Rule } from './rules';
import { listed, quoted } from './wording';

function describeChange(before: Rule | undefined, after: Rule): string[] {
  const name = quoted(after.name);
  if (!before) return [`Add the rule ${name}. ${describeRule(after)}`];
  const changes: [boolean, string][] = [
    [
      describeRule(before) !== describeRule(after),
      `Change ${name}. Before: ${describeRule(before)} Now: ${describeRule(after)}`,
    ],
    [
      (before.enabled ?? true) !== (after.enabled ?? true),
      `${after.enabled === false ? 'Disable' : 'Enable'} ${name}.`,
    ],
    [before.description !== after.description, `Change the description of ${name}.`],
  ];
  return changes.filter(([isSo]) => isSo).map(([, text]) => text);
}

export function diffRules(before: readonly Rule[], after: readonly Rule[]): string[] {
  const [kept, stayed] = [
    before.filter(({ name }) => named(after, name)),
    after.filter(({ name }) => named(before, name)),
  ];
  return [
    ...before.filter((rule) => !kept.includes(rule)).map(({ name }) => `Remove the rule ${quoted(name)}.`),
    ...after.flatMap((rule) => describeChange(named(before, rule.name), rule)),
    ...(sameDocument(namesOf(kept), namesOf(stayed))
      ? []
      : [`Run them in the order ${listed(namesOf(after).map(quoted))}.`]),
  ];
}

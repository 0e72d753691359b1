import { type RuleContext, ruleProblems, ruleProperties } from '../model/check-rules';
import { named } from '../model/ontology';
import { propertiesReadBy, propertiesSetBy, type Rule, renamedRule } from '../model/rules';
import { entityCalled } from './identifiers';
import { matchProperties } from './match-properties';
import { meaningOf } from './words';

/** Follows like-named entities and properties, and drops the fills that no longer work. Undefined if that is not enough. */
export function repairedRule(rule: Rule, context: RuleContext): Rule | undefined {
  const entity =
    (named(context.ontology.entities, rule.entity) ?? entityCalled(context.ontology, meaningOf(rule.entity)))?.name ??
    rule.entity;
  const properties = ruleProperties(entity, context);
  const used = [...propertiesReadBy(rule), ...propertiesSetBy(rule)];
  const lost = used.filter((name) => !named(properties, name)).map((name) => ({ name, header: name }));
  const free = properties.filter(({ name }) => !used.includes(name));
  const moves = new Map([...matchProperties(lost, free, meaningOf(entity))].map(([from, to]) => [from.name, to.name]));
  const moved = renamedRule(rule, { entity: () => entity, property: (name) => moves.get(name) ?? name });
  const works = (candidate: Rule): boolean => ruleProblems(candidate, context).length === 0;
  const repaired =
    moved.kind === 'augment'
      ? {
          ...moved,
          set: Object.fromEntries(
            Object.entries(moved.set).filter(([name, taken]) => works({ ...moved, set: { [name]: taken } })),
          ),
        }
      : moved;
  return works(repaired) ? repaired : undefined;
}

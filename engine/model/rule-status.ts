import { ruleRenameCarrier } from './carry-renames';
import { type RuleContext, ruleContextOf, ruleProblems } from './check-rules';
import { diffOntologies } from './diff-ontology';
import { sameDocument } from './document';
import { verdictAfter } from './judge';
import type { Mapping } from './mapping';
import type { Ontology } from './ontology';
import { type Rule, usesProperty } from './rules';
import type { Impact, Verdict } from './status';
import { withoutGuess } from './wording';

export interface RuleUnderReview {
  rule: Rule;
  /** The ontology as it was when the rule was last saved or reviewed. */
  reviewedOn: Ontology;
}

export function judgeRule({ rule, reviewedOn }: RuleUnderReview, context: RuleContext): Verdict {
  const problems = ruleProblems(rule, context);
  if (problems.length) return { status: 'invalid', reasons: problems };
  const changes = reviewedOn === context.ontology ? [] : diffOntologies(reviewedOn, context.ontology);
  return verdictAfter(
    changes.filter(
      ({ kind, owner, property }) =>
        kind === 'entities' && owner === rule.entity && (property === undefined || usesProperty(rule, property)),
    ),
  );
}

/** What saving `after` over `before` does to each rule that it touches. `shared` are in the names of each. */
export function ruleImpacts(
  [before, after]: [Ontology, Ontology],
  [sharedBefore, sharedAfter]: [Mapping[], Mapping[]],
  rules: readonly RuleUnderReview[],
): Impact[] {
  const carry = ruleRenameCarrier(before, after);
  const [then, now] = [ruleContextOf(before, sharedBefore), ruleContextOf(after, sharedAfter)];
  return rules.flatMap((one) => {
    const [was, will] = [judgeRule(one, then), judgeRule({ ...one, rule: carry(one.rule) }, now)];
    if (sameDocument(was, will)) return [];
    return [
      { kind: 'rule', name: one.rule.name, before: was.status, ...will, reasons: will.reasons.map(withoutGuess) },
    ];
  });
}

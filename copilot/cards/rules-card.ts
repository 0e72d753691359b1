import { checkRulesToSave, ruleProblems } from '../../engine/model/check-rules';
import { diffRules } from '../../engine/model/diff-rules';
import { refuseIssues } from '../../engine/model/document';
import { Refusal } from '../../engine/model/refusal';
import type { Rule } from '../../engine/model/rules';
import { quoted } from '../../engine/model/wording';
import { repairedRule } from '../../engine/suggest/repair-rules';
import type { WorkspaceView } from '../view';
import type { RulesCard } from './card';

/** What the Rules page holds if the person is on it, else the saved rules. */
export const rulesOnScreen = async (view: WorkspaceView): Promise<Rule[]> =>
  view.state.rulesDraft ?? (await view.rules()).rules;

/** Runs Save's own validation on the whole list. */
export async function rulesCard(
  view: WorkspaceView,
  title: string,
  rules: Rule[],
  notes: string[] = [],
): Promise<RulesCard> {
  const [saved, base] = [await view.rules(), await rulesOnScreen(view)];
  refuseIssues(checkRulesToSave(rules, [...saved.rules, ...base], saved.context));
  const changes = diffRules(base, rules);
  if (changes.length === 0) throw new Refusal('That would change nothing: the rules are already so.');
  return {
    kind: 'rules',
    title,
    changes,
    notes,
    rules,
    base,
    rulesRevision: saved.revision,
    ontologyRevision: view.ontologyRevision,
  };
}

/** Mends each invalid rule, or else disables it so that loads can go on. Undefined if none is invalid. */
export async function rulesRepairCard(view: WorkspaceView): Promise<RulesCard | undefined> {
  const { context } = await view.rules();
  const base = await rulesOnScreen(view);
  const notes: string[] = [];
  const rules = base.map((rule) => {
    const [problem] = rule.enabled === false ? [] : ruleProblems(rule, context);
    const repaired = problem ? repairedRule(rule, context) : rule;
    if (!repaired) notes.push(`I cannot mend ${quoted(rule.name)}, so this only disables it. ${problem}`);
    return repaired ?? { ...rule, enabled: false };
  });
  return rules.some((rule, index) => rule !== base[index])
    ? rulesCard(view, 'Repair the rules', rules, notes)
    : undefined;
}

import { z } from 'zod';
import { checkRulesToSave, ruleContextOf } from '../../engine/model/check-rules';
import { refuseIssues, sameDocument } from '../../engine/model/document';
import { draftSchema } from '../../engine/model/draft';
import { Refusal } from '../../engine/model/refusal';
import { type Rule, ruleSchema, rulesSchema } from '../../engine/model/rules';
import { quoted } from '../../engine/model/wording';
import { type Actor, audit, orMissing, requireGrant, type Scope } from '../access/scope';
import { finishCards } from '../copilot/card-states';
import { storeMapping } from '../mappings/save-mapping';
import { sharedMappings } from '../mappings/shared-mappings';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { currentRules, rulesIn, type StoredRules, writeRules } from './stored-rules';

export const rulesSaveSchema = z.object({
  rules: rulesSchema,
  baseRevision: z.int(),
  /** The cards that were applied to the list. */
  cardIds: z.array(z.string()).max(100).default([]),
});

export const ruleReviewSchema = z.object({ name: z.string(), baseRevision: z.int(), ontologyRevision: z.int() });

export const lookupConnectionSchema = z.object({ lookup: draftSchema.optional(), rule: ruleSchema });

async function rulesAsSeen(tx: Db, { workspaceId }: Actor, baseRevision: number): Promise<StoredRules> {
  const current = await currentRules(tx, workspaceId);
  if (current.revision !== baseRevision)
    throw new Refusal(
      'The rules changed after you opened them, so nothing was saved. Your edits are still on this page.',
      'stale',
    );
  return current;
}

export async function storeRules(
  tx: Db,
  actor: Actor,
  current: StoredRules,
  given: readonly Rule[],
): Promise<{ rules: Rule[]; revision: number }> {
  const rules = given.map((rule) => ({ ...rule, name: rule.name.trim() }));
  const { ontology, revision: reviewedOn } = await currentOntology(tx, actor.workspaceId);
  refuseIssues(
    checkRulesToSave(rules, rulesIn(current), ruleContextOf(ontology, await sharedMappings(tx, actor.workspaceId))),
  );
  const entries = rules.map(
    (rule) => current.entries.find((entry) => sameDocument(entry.rule, rule)) ?? { rule, reviewedOn },
  );
  return { rules, revision: await writeRules(tx, actor, current, entries) };
}

export async function saveRules(
  scope: Scope,
  input: z.infer<typeof rulesSaveSchema>,
): Promise<{ rules: Rule[]; revision: number }> {
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  return scope.db.$transaction(async (tx) => {
    const saved = await storeRules(tx, actor, await rulesAsSeen(tx, actor, input.baseRevision), input.rules);
    await audit(tx, actor, 'rules.save', `revision ${saved.revision}`, await finishCards(tx, actor, input.cardIds));
    return saved;
  });
}

export async function reviewRule(scope: Scope, input: z.infer<typeof ruleReviewSchema>): Promise<void> {
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const current = await rulesAsSeen(tx, actor, input.baseRevision);
    const { revision: reviewedOn } = await currentOntology(tx, actor.workspaceId);
    if (reviewedOn !== input.ontologyRevision)
      throw new Refusal(
        'The ontology was saved again after you opened this page. Look at what changed first.',
        'stale',
      );
    const reviewed = orMissing(
      current.entries.find(({ rule }) => rule.name === input.name),
      'rule',
    );
    const entries = current.entries.map((entry) => (entry === reviewed ? { ...entry, reviewedOn } : entry));
    await writeRules(tx, actor, current, entries, `Marked ${quoted(input.name)} reviewed`);
    await audit(tx, actor, 'rules.review', input.name);
  });
}

/** Adds a rule after the others, together with the new lookup that it reads, if there is one. */
export async function connectLookup(
  scope: Scope,
  { lookup, rule }: z.infer<typeof lookupConnectionSchema>,
): Promise<void> {
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    if (lookup) await storeMapping(tx, scope, lookup);
    const current = await currentRules(tx, actor.workspaceId);
    const { revision } = await storeRules(tx, actor, current, [...rulesIn(current), rule]);
    await audit(tx, actor, 'rules.save', `revision ${revision}`);
  });
}

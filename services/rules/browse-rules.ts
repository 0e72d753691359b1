import type { SavedRules } from '../../copilot/view';
import { ruleContextOf } from '../../engine/model/check-rules';
import { diffRules } from '../../engine/model/diff-rules';
import type { Page } from '../../engine/model/paging';
import { judgeRule } from '../../engine/model/rule-status';
import { requireGrant, type Scope } from '../access/scope';
import { sharedMappings } from '../mappings/shared-mappings';
import { currentOntology } from '../ontology/read-ontology';
import { type RevisionRow, revisionRows } from '../revisions';
import { currentRules, type RuleEntry, rulesIn, underReview } from './stored-rules';

export async function getRules(scope: Scope): Promise<SavedRules> {
  requireGrant(scope, 'sources', 'read');
  const { workspaceId } = scope.actor;
  const saved = await currentOntology(scope.db, workspaceId);
  const stored = await currentRules(scope.db, workspaceId);
  const context = ruleContextOf(saved.ontology, await sharedMappings(scope.db, workspaceId));
  const verdicts = (await underReview(scope.db, workspaceId, stored, saved)).map((one) => judgeRule(one, context));
  return { rules: rulesIn(stored), revision: stored.revision, verdicts, context };
}

/** Newest first, each with what it changed. */
export async function rulesHistory(scope: Scope, page: number): Promise<Page<RevisionRow>> {
  requireGrant(scope, 'sources', 'read');
  const where = { workspaceId: scope.actor.workspaceId };
  const rows = await revisionRows<RuleEntry[]>(
    page,
    (window) => scope.db.rulesRevision.findMany({ where, ...window }),
    (before, after) => diffRules(rulesIn({ entries: before ?? [] }), rulesIn({ entries: after })),
  );
  return { rows, total: await scope.db.rulesRevision.count({ where }) };
}

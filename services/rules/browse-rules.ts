import type { SavedRules } from '../../copilot/view';
import { ruleContextOf } from '../../engine/model/check-rules';
import { diffRules } from '../../engine/model/diff-rules';
import { type Page, rowsOfPage } from '../../engine/model/paging';
import { judgeRule } from '../../engine/model/rule-status';
import type { Rule } from '../../engine/model/rules';
import { requireGrant, type Scope } from '../access/scope';
import { sharedMappings } from '../mappings/shared-mappings';
import { currentOntology, type RevisionRow } from '../ontology/read-ontology';
import { currentRules, rulesIn, underReview } from './stored-rules';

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
  const { skip, take } = rowsOfPage(page);
  const saved = await scope.db.rulesRevision.findMany({ where, orderBy: { revision: 'desc' }, skip, take: take + 1 });
  const lists: Rule[][] = saved.map(({ document }) => rulesIn({ entries: JSON.parse(document) }));
  return {
    total: await scope.db.rulesRevision.count({ where }),
    rows: saved.slice(0, take).map(({ revision, author, note, createdAt }, index) => ({
      revision,
      author,
      note,
      createdAt: createdAt.toISOString(),
      changes: diffRules(lists[index + 1] ?? [], lists[index] ?? []),
    })),
  };
}

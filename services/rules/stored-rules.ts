import { sameDocument } from '../../engine/model/document';
import type { Ontology } from '../../engine/model/ontology';
import type { RuleUnderReview } from '../../engine/model/rule-status';
import type { Rule } from '../../engine/model/rules';
import type { Actor } from '../access/scope';
import { ontologiesAt, type SavedOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';

export interface RuleEntry {
  rule: Rule;
  /** The ontology revision that it was last saved or reviewed on. */
  reviewedOn: number;
}

export interface StoredRules {
  entries: RuleEntry[];
  /** 0 until the first Save. */
  revision: number;
}

export const rulesIn = ({ entries }: Pick<StoredRules, 'entries'>): Rule[] => entries.map(({ rule }) => rule);

export async function currentRules(db: Db, workspaceId: string): Promise<StoredRules> {
  const latest = await db.rulesRevision.findFirst({ where: { workspaceId }, orderBy: { revision: 'desc' } });
  return { entries: JSON.parse(latest?.document ?? '[]'), revision: latest?.revision ?? 0 };
}

/** Gives the revision that holds `entries`, which is the current one if they are no change. */
export async function writeRules(
  tx: Db,
  { workspaceId, name: author }: Actor,
  current: StoredRules,
  entries: RuleEntry[],
  note?: string,
): Promise<number> {
  if (sameDocument(current.entries, entries)) return current.revision;
  const revision = current.revision + 1;
  await tx.rulesRevision.create({ data: { workspaceId, revision, author, note, document: JSON.stringify(entries) } });
  return revision;
}

/** Carries a rename into every rule. Nobody has looked at them, so they count as no more reviewed than before. */
export async function rewriteRules(tx: Db, actor: Actor, rewrite: (rule: Rule) => Rule, note: string): Promise<void> {
  const current = await currentRules(tx, actor.workspaceId);
  await writeRules(
    tx,
    actor,
    current,
    current.entries.map((entry) => ({ ...entry, rule: rewrite(entry.rule) })),
    note,
  );
}

export async function underReview(
  db: Db,
  workspaceId: string,
  { entries }: StoredRules,
  saved: SavedOntology,
): Promise<RuleUnderReview[]> {
  const ontologies = await ontologiesAt(
    db,
    workspaceId,
    entries.map(({ reviewedOn }) => reviewedOn),
    saved,
  );
  return entries.map(({ rule, reviewedOn }) => ({ rule, reviewedOn: ontologies.get(reviewedOn) as Ontology }));
}

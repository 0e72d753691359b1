import { z } from 'zod';
import { distinct } from '../../engine/model/collections';
import { pageSchema } from '../../engine/model/listing';
import { type Page, rowsOfPage } from '../../engine/model/paging';
import { type AuditedCard, requireAdmin, type Scope } from './scope';

export const auditRequestSchema = z.object({
  author: z.string().optional(),
  action: z.string().optional().describe('Such as mapping.save'),
  page: pageSchema,
});

export interface AuditRow {
  id: number;
  at: string;
  author: string;
  /** The name of the token that it was done with. */
  token?: string;
  action: string;
  subject: string;
  cards: AuditedCard[];
}

/** Newest first. */
export async function listAudit(
  scope: Scope,
  { page, ...filter }: z.infer<typeof auditRequestSchema>,
): Promise<Page<AuditRow>> {
  requireAdmin(scope);
  const where = { ...filter, workspaceId: scope.actor.workspaceId };
  const entries = await scope.db.auditEntry.findMany({ where, orderBy: { id: 'desc' }, ...rowsOfPage(page) });
  return {
    total: await scope.db.auditEntry.count({ where }),
    rows: entries.map(({ id, createdAt, author, token, action, subject, cards }) => ({
      id,
      at: createdAt.toISOString(),
      author,
      token: token ?? undefined,
      action,
      subject,
      cards: JSON.parse(cards),
    })),
  };
}

/** What the trail can be filtered by. */
export async function auditChoices(scope: Scope): Promise<{ authors: string[]; actions: string[] }> {
  requireAdmin(scope);
  const where = { workspaceId: scope.actor.workspaceId };
  const pairs = await scope.db.auditEntry.groupBy({ by: ['author', 'action'], where });
  return {
    authors: distinct(pairs.map(({ author }) => author)).sort(),
    actions: distinct(pairs.map(({ action }) => action)).sort(),
  };
}

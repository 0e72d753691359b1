import { sameDocument } from '../../engine/model/document';
import { withLookupRenamed } from '../../engine/model/lookups';
import type { Mapping } from '../../engine/model/mapping';
import { renamedRule } from '../../engine/model/rules';
import type { Actor } from '../access/scope';
import { rewriteRules } from '../rules/stored-rules';
import type { Db } from '../runtime/runtime';
import { writeUnreviewed } from './mapping-revisions';

export async function rewriteRetired(
  tx: Db,
  workspaceId: string,
  rewrite: (mapping: Mapping) => Mapping,
): Promise<void> {
  for (const { id, document } of await tx.retiredMapping.findMany({ where: { workspaceId } })) {
    const renamed = JSON.stringify(rewrite(JSON.parse(document)));
    if (renamed !== document) await tx.retiredMapping.update({ where: { id }, data: { document: renamed } });
  }
}

/** Rewrites the rules and formulas that use a lookup by its old name. */
export async function followLookupRename(tx: Db, actor: Actor, [from, to]: [string, string]): Promise<void> {
  const { workspaceId } = actor;
  const note = 'Followed the renaming of a lookup';
  const rewrite = (mapping: Mapping): Mapping => withLookupRenamed(mapping, from, to);
  await rewriteRules(tx, actor, (rule) => renamedRule(rule, { lookup: (name) => (name === from ? to : name) }), note);
  await rewriteRetired(tx, workspaceId, rewrite);
  for (const row of await tx.mapping.findMany({ where: { workspaceId, usesLookups: true } })) {
    const mapping: Mapping = JSON.parse(row.document);
    if (!sameDocument(mapping, rewrite(mapping))) await writeUnreviewed(tx, actor, row, rewrite(mapping), note);
  }
}

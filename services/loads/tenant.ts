import { audit, requireAdmin, type Scope } from '../access/scope';

export async function getTenantCode(scope: Scope): Promise<string> {
  requireAdmin(scope);
  return (await scope.db.workspace.findUniqueOrThrow({ where: { id: scope.actor.workspaceId } })).tenantCode ?? '';
}

export async function setTenantCode(scope: Scope, code: string): Promise<void> {
  requireAdmin(scope);
  await scope.db.$transaction(async (tx) => {
    await tx.workspace.update({ where: { id: scope.actor.workspaceId }, data: { tenantCode: code.trim() || null } });
    await audit(tx, scope.actor, 'workspace.tenant-code', code.trim());
  });
}

import type { VaultSettings } from '../../engine/model/vault';
import { audit, requireAdmin, type Scope } from '../access/scope';

export async function getVaultSettings(scope: Scope): Promise<VaultSettings> {
  requireAdmin(scope);
  return JSON.parse(
    (await scope.db.workspace.findUniqueOrThrow({ where: { id: scope.actor.workspaceId } })).vaultSettings,
  );
}

export async function setVaultSettings(scope: Scope, settings: VaultSettings): Promise<void> {
  requireAdmin(scope);
  const vaultSettings = JSON.stringify(settings);
  await scope.db.$transaction(async (tx) => {
    await tx.workspace.update({ where: { id: scope.actor.workspaceId }, data: { vaultSettings } });
    await audit(tx, scope.actor, 'workspace.vault-settings', vaultSettings);
  });
}

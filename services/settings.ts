import type { VaultSettings } from '../engine/model/vault';
import type { Scope } from './access/scope';
import { requireAdmin } from './access/scope';
import { updateWorkspace } from './access/workspaces';
import type { SettingsView } from './copilot/model-settings';
import { getSettings } from './copilot/model-settings';

export interface WorkspaceSettings extends SettingsView {
  tenantCode: string;
  vault: VaultSettings;
}

export async function allSettings(scope: Scope): Promise<WorkspaceSettings> {
  requireAdmin(scope);
  const { tenantCode, vaultSettings } = await scope.db.workspace.findUniqueOrThrow({
    where: { id: scope.actor.workspaceId },
  });
  return { ...(await getSettings(scope)), tenantCode: tenantCode ?? '', vault: JSON.parse(vaultSettings) };
}

export const setTenantCode = (scope: Scope, code: string): Promise<void> =>
  updateWorkspace(scope, 'workspace.tenant-code', code.trim(), { tenantCode: code.trim() || null });

export function setVaultSettings(scope: Scope, settings: VaultSettings): Promise<void> {
  const vaultSettings = JSON.stringify(settings);
  return updateWorkspace(scope, 'workspace.vault-settings', vaultSettings, { vaultSettings });
}

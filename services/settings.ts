import type { VaultSettings } from '../engine/model/vault';
import type { Scope } from './access/scope';
import type { SettingsView } from './copilot/model-settings';
import { getSettings } from './copilot/model-settings';
import { getTenantCode } from './loads/tenant';
import { getVaultSettings } from './vault/vault-settings';
export interface WorkspaceSettings extends SettingsView {
  tenantCode: string;
  vault: VaultSettings;
}

export const allSettings = async (scope: Scope): Promise<WorkspaceSettings> => ({
  ...(await getSettings(scope)),
  tenantCode: await getTenantCode(scope),
  vault: await getVaultSettings(scope),
});

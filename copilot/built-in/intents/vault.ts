import { type Intent, mappingOf } from '../request';

const NAMES_A_VAULT = /\b(?:(?:data|raw|a|the|its)[ -]vault|^derive vault|hubs?\b.*\b(?:links?|satellites?))\b/i;

export const deriveVault: Intent = (request) => {
  if (!NAMES_A_VAULT.test(request.text) || /^(?:explain|describe|show|list|tell)\b/i.test(request.text))
    return undefined;
  if (/\b(?:remove|delete|drop|clear|stop)\b/i.test(request.text))
    return 'Remove the vault’s parts in the editor’s Vault step.';
  return [{ tool: 'derive_vault', input: { mapping: mappingOf(request) } }];
};

import { useCommand } from '~/app/ui/commands';
import type { Mapping } from '~/engine/model/mapping';

/** The saved mappings, but for this one, that feed the vault. Undefined until they have arrived. */
export function useOtherVaults(ownId?: string): Mapping[] | undefined {
  return useCommand('vaultMappings', {})
    .result?.filter(({ id }) => id !== ownId)
    .map(({ mapping }) => mapping);
}

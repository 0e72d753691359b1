import { NativeSelect, Paper, Stack, Switch } from '@mantine/core';
import type { ReactElement } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import type { VaultSettings } from '~/engine/model/vault';

export function VaultForm({ saved }: { saved: VaultSettings }): ReactElement {
  const work = useWork();
  const save = (changed: VaultSettings): unknown =>
    work.run(() =>
      send('setVaultSettings', { ...saved, ...changed }).then(() =>
        notify('Saved. The next load hashes the vault this way.'),
      ),
    );
  return (
    <Paper p="md">
      <Stack gap="sm">
        <NativeSelect
          label="Hash"
          description="Changing either of these changes the hash keys, so a vault that was pushed must be rebuilt."
          styles={{ wrapper: { width: 200 } }}
          data={[
            { value: 'md5', label: 'MD5' },
            { value: 'sha256', label: 'SHA-256' },
          ]}
          value={saved.hash ?? 'md5'}
          onChange={({ target }) => save({ hash: target.value as VaultSettings['hash'] })}
        />
        <Switch
          label="Hash keys in upper case"
          description="To join a vault that does. Keys that differ only in case are then one key."
          checked={saved.upperCaseKeys ?? false}
          onChange={() => save({ upperCaseKeys: !saved.upperCaseKeys })}
        />
      </Stack>
    </Paper>
  );
}

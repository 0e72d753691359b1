import { Button, Group, Paper, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { LIMITS } from '~/engine/model/limits';

export function TenantForm({ saved }: { saved: string }): ReactElement {
  const [tenantCode, setTenantCode] = useState(saved);
  const work = useWork();
  const save = (): unknown =>
    work.run(() => send('setTenantCode', { tenantCode }).then(() => notify('The tenant code is saved.')));
  return (
    <Paper p="md">
      <Group align="flex-end">
        <TextInput
          label="Tenant code"
          description="A mapping with a tenant column loads only the rows that have exactly this code."
          flex={1}
          maxLength={LIMITS.nameLength}
          value={tenantCode}
          onChange={({ target }) => setTenantCode(target.value)}
        />
        <Button variant="default" disabled={tenantCode.trim() === saved} loading={work.isPending} onClick={save}>
          Save code
        </Button>
      </Group>
    </Paper>
  );
}

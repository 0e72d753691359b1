import { Button, Group, Paper, Select, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { sameDocument } from '~/engine/model/document';
import type { SourceSettings } from '~/engine/model/source';
import { useSession } from '../shell/session';

const FROM_CELLS = { value: 'auto', label: 'From the cells' };

export const READINGS = {
  dateOrder: [
    { value: 'dmy', label: 'Day first (31/12/2024)' },
    { value: 'mdy', label: 'Month first (12/31/2024)' },
  ],
  decimal: [
    { value: '.', label: 'Decimal point (1,234.5)' },
    { value: ',', label: 'Decimal comma (1.234,5)' },
  ],
};

export function ReadingSettings({
  id,
  revision,
  settings: saved,
}: {
  id: string;
  revision: number;
  settings: SourceSettings;
}): ReactElement {
  const [settings, setSettings] = useState(saved);
  const work = useWork({ inline: true, reloads: false });
  const [base, setBase] = useState({ revision, settings: saved });
  const canEdit = useSession().can('sources', 'write');
  const choice = (setting: keyof typeof READINGS, label: string): ReactElement => (
    <Select
      label={label}
      readOnly={!canEdit}
      data={[FROM_CELLS, ...READINGS[setting]]}
      value={settings[setting] ?? FROM_CELLS.value}
      onChange={(value) => setSettings({ ...settings, [setting]: value === FROM_CELLS.value ? undefined : value })}
    />
  );
  const save = (): unknown =>
    work.run(async () => {
      await send('saveSettings', { id, revision: base.revision, settings });
      setBase({ revision: base.revision + 1, settings });
      notify('Saved. The next load reads the source this way.');
    });
  return (
    <Paper p="md">
      <Stack gap="sm">
        <SimpleGrid type="container" cols={{ base: 1, '560px': 3 }}>
          {choice('dateOrder', 'Date order')}
          {choice('decimal', 'Decimal mark')}
          <TextInput
            label="Time zone"
            placeholder="UTC"
            readOnly={!canEdit}
            value={settings.timeZone ?? ''}
            onChange={({ target }) => setSettings({ ...settings, timeZone: target.value.trim() || undefined })}
          />
        </SimpleGrid>
        <Problem message={work.problem?.message} />
        {canEdit && (
          <Group justify="flex-end">
            <Button
              variant="default"
              disabled={sameDocument(settings, base.settings)}
              loading={work.isPending}
              onClick={save}
            >
              Save settings
            </Button>
          </Group>
        )}
      </Stack>
    </Paper>
  );
}

import { Group, Paper, Progress, Stack, Text } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { ReactElement, ReactNode } from 'react';
import { formatTime } from '~/app/ui/format';
import { IconButton } from '~/app/ui/icon-button';
import { Problem } from '~/app/ui/messages';
import type { Upload } from '~/app/ui/use-uploads';
import { counted, listed, quoted } from '~/engine/model/wording';

/** `children` stand beside a file that has been read. */
export function UploadRow({
  upload: { name, percent, summary, problem },
  children,
  onRemove,
}: {
  upload: Upload;
  children: ReactNode;
  onRemove(): void;
}): ReactElement {
  const twins = (summary?.twins ?? []).map(
    (twin) =>
      `${twin.name} (${quoted(twin.source)}, ${formatTime(twin.snapshotTime)}${twin.isExcluded ? ', excluded' : ''})`,
  );
  return (
    <Paper p="xs">
      <Group wrap="nowrap" gap="xs" align="center">
        <Stack gap={2} flex={1} miw={0}>
          <Text fw={560} truncate>
            {name}
          </Text>
          {summary && (
            <Text size="xs" c="dimmed">
              {[
                `${counted(summary.rowCount, 'record')}, ${counted(summary.columnCount, 'column')}.`,
                ...summary.warnings,
              ].join(' ')}
            </Text>
          )}
          {twins.length > 0 && (
            <Text size="xs" c="var(--mantine-color-orange-light-color)" fw={560} role="status">
              You have uploaded exactly this before, as {listed(twins, 2)}.
            </Text>
          )}
          <Problem message={problem} />
          {!summary && !problem && (
            <Progress value={percent} animated={percent >= 100} aria-label={`Uploading ${name}`} />
          )}
        </Stack>
        {summary && children}
        <IconButton label={`Remove ${name}`} icon={IconX} onClick={onRemove} />
      </Group>
    </Paper>
  );
}

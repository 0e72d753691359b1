import { Anchor, Group, Paper, Progress, Stack, Text } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { formatTime } from '~/app/ui/format';
import { IconButton } from '~/app/ui/icon-button';
import { Problem } from '~/app/ui/messages';
import type { Upload } from '~/app/ui/use-uploads';
import { describeLayout } from '~/engine/model/layout';
import { counted, listed, quoted } from '~/engine/model/wording';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { LayoutEditor } from './layout-editor';

/** `children` stand beside a file that has been read. */
export function UploadRow({
  upload: { name, percent, summary, problem },
  children,
  onRestage,
  onRemove,
}: {
  upload: Upload;
  children: ReactNode;
  onRestage(summary: UploadSummary | undefined): void;
  onRemove?(): void;
}): ReactElement {
  const [showsLayout, setShowsLayout] = useState(false);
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
                `${counted(summary.rowCount, 'record')}, ${counted(summary.columnCount, 'column')}. ${describeLayout(summary.layout)}.`,
                ...summary.warnings,
              ].join(' ')}{' '}
              {!showsLayout && (
                <Anchor
                  component="button"
                  type="button"
                  inherit
                  aria-label={`Check the layout of ${name}`}
                  onClick={() => setShowsLayout(true)}
                >
                  Check or correct
                </Anchor>
              )}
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
        {onRemove && <IconButton label={`Remove ${name}`} icon={IconX} onClick={onRemove} />}
      </Group>
      {summary && showsLayout && <LayoutEditor summary={summary} onChange={onRestage} />}
    </Paper>
  );
}

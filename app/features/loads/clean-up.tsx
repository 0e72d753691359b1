import { NumberInput, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useCommand, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { counted, formatCount } from '~/engine/model/wording';
import type { CleanUp } from '~/services/loads/clean-up';

const amount = ({ versions, bytes }: CleanUp): string =>
  `${counted(versions, 'version')} and ${formatCount(Math.ceil(bytes / 1e5) / 10)} MB`;

export function CleanUpDialog({ onClose }: { onClose(): void }): ReactElement {
  const [keep, setKeep] = useState(10);
  const work = useWork({ inline: true });
  const preview = useCommand('previewCleanUp', { keep }).result;
  const cleanUp = (): unknown =>
    work.run(async () => {
      notify(`Cleaned up ${amount(await send('cleanUp', { keep }))}.`);
      onClose();
    });
  return (
    <Confirm
      title="Clean up old versions?"
      action="Clean up"
      isDestructive
      work={work}
      onConfirm={cleanUp}
      onCancel={onClose}
    >
      <NumberInput
        label="Versions to keep"
        min={1}
        max={100_000}
        allowDecimal={false}
        allowNegative={false}
        value={keep}
        onChange={(value) => setKeep(Math.max(Number(value), 1))}
      />
      <Text role="status" fw={560}>
        {preview ? `This frees ${amount(preview)}.` : 'Counting…'}
      </Text>
      <Text c="dimmed">
        A version that is cleaned up keeps its counts, and can no longer be explored, compared or made current. The
        current version, the one before it and any that wait always stay. So does every source file, and with them the
        graph’s history.
      </Text>
    </Confirm>
  );
}

import { Alert, Button, Group, Paper, Progress, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { counted, formatCount } from '~/engine/model/wording';
import type { RecordsRun } from '~/services/records/records';
import { isUnderWay, usePolling } from '../../ui/polling';
import { useSession } from '../shell/session';

const NAMES: Record<RecordsRun['action'], string> = {
  validate: 'Validation',
  reprocess: 'Reprocessing',
  transform: 'The transformer’s run',
};

/** The latest job on a file: its progress, or what it changed. */
export function RunStatus({ run }: { run: RecordsRun }): ReactElement | null {
  const { id, action, state, progress, outcome, failure } = run;
  const work = useWork();
  const mayCancel = useSession().can('data', 'write');
  usePolling(isUnderWay(run));
  if (isUnderWay(run)) {
    const { done = 0, total = 1, step = 'Waiting for its turn' } = progress ?? {};
    return (
      <Paper p="sm">
        <Stack gap="xs">
          <Group justify="space-between">
            <Text role="status">
              {step}
              {done > 0 && `: ${formatCount(done)} of ${formatCount(total)}`}…
            </Text>
            {mayCancel && (
              <Button variant="default" onClick={() => work.run(() => send('cancelJob', { id }))}>
                Cancel
              </Button>
            )}
          </Group>
          <Progress value={(done / Math.max(total, 1)) * 100} animated aria-label={NAMES[action]} />
        </Stack>
      </Paper>
    );
  }
  if (state !== 'done')
    return (
      <Problem
        title={`${NAMES[action]} stopped, and nothing was changed`}
        message={failure?.message ?? 'It was cancelled.'}
      />
    );
  const { changed, failed, locked, unvalidated } = outcome ?? {};
  if (changed === undefined) return null;
  const sentences = [
    `${NAMES[action]} changed ${counted(changed, 'record')}.`,
    locked && `It skipped ${counted(locked, 'locked record')}.`,
    failed &&
      `The transformer failed on ${counted(failed, 'record')}, which ${action === 'transform' ? 'stayed the same' : 'loads will reject'}.`,
    unvalidated && `They were not validated. ${unvalidated}`,
  ];
  return (
    <Alert color={failed || unvalidated ? 'yellow' : 'green'} p="sm" role="status">
      {sentences.filter(Boolean).join(' ')}
    </Alert>
  );
}

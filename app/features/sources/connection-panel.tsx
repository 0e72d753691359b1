import { Button, Group, Loader, Paper, Stack, Text } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { formatTime } from '~/app/ui/format';
import { Problem } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import { counted, quoted } from '~/engine/model/wording';
import type { ConnectionView, PullRun } from '~/services/sources/connections';
import { isUnderWay, usePolling } from '../../ui/polling';
import { useSession } from '../shell/session';
import { ConnectDialog } from './connect-dialog';

function LastPull({ state, author, at, progress, outcome, failure }: PullRun): ReactElement {
  if (isUnderWay({ state }))
    return (
      <Group gap="xs" role="status">
        <Loader size="xs" />
        {progress
          ? `${progress.step}: ${counted(progress.done, 'record')}`
          : state === 'queued'
            ? 'Waiting for its turn'
            : 'Connecting'}
        …
      </Group>
    );
  if (state === 'failed')
    return (
      <Problem title={`The pull of ${formatTime(at)} stored nothing`} message={failure?.message ?? 'It failed.'} />
    );
  const result =
    state === 'cancelled'
      ? 'cancelled'
      : outcome?.records
        ? `${counted(outcome.records, 'record')} stored`
        : 'nothing new';
  return (
    <Text role="status">
      Last pull: {result}.{' '}
      <Text span c="dimmed">
        {formatTime(at)}, {author}
      </Text>
    </Text>
  );
}

export function ConnectionPanel({ id, name, ...view }: ConnectionView & { id: string; name: string }): ReactElement {
  const { summary, timestampField, connection, hasSecret, lastPull } = view;
  const [dialog, setDialog] = useState<'edit' | 'disconnect'>();
  const work = useWork();
  const mayPull = useSession().can('data', 'write');
  const running = lastPull && isUnderWay(lastPull) ? lastPull : undefined;
  usePolling(running !== undefined);
  const close = (): void => setDialog(undefined);
  return (
    <Section
      title="Connection"
      actions={
        <>
          {connection && !running && (
            <>
              <Button variant="default" onClick={() => setDialog('disconnect')}>
                Disconnect
              </Button>
              <Button variant="default" onClick={() => setDialog('edit')}>
                Edit
              </Button>
            </>
          )}
          {mayPull && running && (
            <Button variant="default" onClick={() => work.run(() => send('cancelJob', { id: running.id }))}>
              Cancel the pull
            </Button>
          )}
          {mayPull && !running && (
            <Button
              variant="default"
              leftSection={<IconRefresh size={14} />}
              loading={work.isPending}
              onClick={() => work.run(() => send('startPull', { id }))}
            >
              Pull now
            </Button>
          )}
        </>
      }
    >
      <Paper p="md">
        <Stack gap="xs">
          <div>
            <Text fw={560} className="wraps">
              {summary}
            </Text>
            <Text size="xs" c="dimmed">
              {timestampField
                ? `Each pull brings what is new by ${quoted(timestampField)}.`
                : 'Each pull brings every record.'}{' '}
              A scheduled load pulls first.
            </Text>
          </div>
          {lastPull && <LastPull {...lastPull} />}
        </Stack>
      </Paper>
      {dialog === 'edit' && connection && <ConnectDialog saved={{ id, name, connection, hasSecret }} onClose={close} />}
      {dialog === 'disconnect' && (
        <Confirm
          title={`Disconnect ${name}?`}
          action="Disconnect"
          isDestructive
          work={work}
          onConfirm={() => work.run(() => send('disconnect', { id }).then(close))}
          onCancel={close}
        >
          <Text>
            Its address and credentials are forgotten, and it is never pulled again. Its batches and mappings stay.
          </Text>
        </Confirm>
      )}
    </Section>
  );
}

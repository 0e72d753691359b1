import { Alert, Badge, Box, Button, Group, Menu, Paper, Progress, Stack, Text } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { formatTime } from '~/app/ui/format';
import { Problem, Sentences } from '~/app/ui/messages';
import type { PushOutcome } from '~/engine/model/destination';
import { formatCount } from '~/engine/model/wording';
import type { JobRun } from '~/services/jobs/job';
import type { DestinationView } from '~/services/outputs/destinations';
import { isUnderWay } from '../../ui/polling';
import { useSession } from '../shell/session';
import { DestinationDialog } from './destination-dialog';

function LastPush({
  state,
  author,
  at,
  progress,
  outcome,
  failure,
  onRebuild,
}: JobRun<PushOutcome> & { onRebuild?(): void }): ReactElement {
  if (isUnderWay({ state }))
    return (
      <Stack gap={4}>
        <Text role="status">{progress?.step ?? (state === 'queued' ? 'Waiting for its turn' : 'Connecting')}…</Text>
        <Progress aria-label="Progress of the push" value={progress ? (100 * progress.done) / progress.total : 0} />
      </Stack>
    );
  if (failure) return <Problem title={`The push of ${formatTime(at)} stopped`} message={failure.message} />;
  if (outcome?.holds.length)
    return (
      <Alert
        color="orange"
        title={`Version ${outcome.version} is held, and nothing of it was sent`}
        p="sm"
        role="status"
      >
        <Stack gap="xs" align="flex-start">
          <Text>
            A vault only ever gains rows, and this would change what was delivered. A late file, an edited mapping or a
            deleted subject can do that.
          </Text>
          <Sentences items={outcome.holds} />
          {onRebuild ? (
            <Button variant="default" onClick={onRebuild}>
              Rebuild
            </Button>
          ) : (
            <Text>An administrator can rebuild it.</Text>
          )}
        </Stack>
      </Alert>
    );
  const result = !outcome
    ? 'cancelled'
    : outcome.written + outcome.removed
      ? `${formatCount(outcome.written)} written, ${formatCount(outcome.removed)} removed`
      : 'nothing had changed';
  return (
    <Text role="status">
      Last push: {result}.{' '}
      <Text span c="dimmed">
        {formatTime(at)}, {author}
      </Text>
    </Text>
  );
}

export function DestinationCard({ view, current }: { view: DestinationView; current?: number }): ReactElement {
  const { id, name, kind, summary, version, isAutomatic, locksRecords, lastPush } = view;
  const { actor, can } = useSession();
  const [dialog, setDialog] = useState<'edit' | 'rebuild' | 'delete'>();
  const [work, confirming] = [useWork(), useWork({ inline: true })];
  const running = lastPush && isUnderWay(lastPush) ? lastPush : undefined;
  const close = (): void => setDialog(undefined);
  return (
    <Paper p="md" role="group" aria-label={name}>
      <Stack gap="xs">
        <Group gap="xs" align="flex-start">
          <Box flex="1 1 240px" miw={0}>
            <Group gap="xs" wrap="nowrap">
              <Text fw={600} truncate>
                {name}
              </Text>
              <Badge color={version === undefined ? 'gray' : version === current ? 'green' : 'yellow'}>
                {version === undefined
                  ? 'Not pushed yet'
                  : `Has version ${version}${version === current ? '' : `, not ${current}`}`}
              </Badge>
            </Group>
            <Text size="xs" c="dimmed" className="wraps">
              {summary}. Pushed {isAutomatic ? 'with each version' : 'by hand'}.
              {locksRecords && ' It locks the records that it receives.'}
            </Text>
          </Box>
          {actor.isAdmin && (
            <Menu position="bottom-end">
              <Menu.Target>
                <Button variant="default" rightSection={<IconChevronDown size={14} />}>
                  Manage
                </Button>
              </Menu.Target>
              <Menu.Dropdown>
                <Menu.Item onClick={() => setDialog('edit')}>Edit</Menu.Item>
                <Menu.Item disabled={current === undefined} onClick={() => setDialog('rebuild')}>
                  Rebuild
                </Menu.Item>
                <Menu.Item color="red" onClick={() => setDialog('delete')}>
                  Delete
                </Menu.Item>
              </Menu.Dropdown>
            </Menu>
          )}
          {can('data', 'write') && (
            <Button
              variant={running ? 'default' : 'filled'}
              disabled={current === undefined}
              loading={work.isPending}
              onClick={() =>
                work.run(() => (running ? send('cancelJob', { id: running.id }) : send('startPush', { id })))
              }
            >
              {running ? 'Cancel the push' : 'Push now'}
            </Button>
          )}
        </Group>
        {lastPush && <LastPush {...lastPush} onRebuild={actor.isAdmin ? () => setDialog('rebuild') : undefined} />}
      </Stack>
      {dialog === 'edit' && <DestinationDialog saved={view} onClose={close} />}
      {dialog === 'rebuild' && (
        <Confirm
          title={`Rebuild ${name} from version ${current}?`}
          action="Rebuild"
          isDestructive
          work={confirming}
          onConfirm={() => confirming.run(() => send('startPush', { id, rebuildsWith: current }).then(close))}
          onCancel={close}
        >
          <Text>
            {kind === 'postgres'
              ? 'Every table that pushes have made there is filled afresh, the vault’s too, and those that the version lacks are dropped. Whatever has read the vault’s old rows will not find them again.'
              : 'Every node and relationship is sent again, and those of earlier pushes that the version lacks are removed.'}
          </Text>
        </Confirm>
      )}
      {dialog === 'delete' && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          isDestructive
          work={confirming}
          onConfirm={() => confirming.run(() => send('deleteDestination', { id }).then(close))}
          onCancel={close}
        >
          <Text>
            Its address and password are forgotten. What it has received stays there, and locked records stay locked.
          </Text>
        </Confirm>
      )}
    </Paper>
  );
}

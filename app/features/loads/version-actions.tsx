import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowBackUp, IconHandStop } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Sentences } from '~/app/ui/messages';
import type { VersionRow } from '~/services/loads/browse-loads';
import { useSession } from '../shell/session';

interface VersionProps {
  version: VersionRow;
  currentNumber: number | null;
}

function MakeCurrent({
  number,
  currentNumber,
  ...button
}: {
  number: number;
  currentNumber: number | null;
  children: string;
  variant?: string;
  leftSection?: ReactElement;
  h?: number;
}): ReactElement {
  const work = useWork();
  const move = (): unknown =>
    work.run(async () => {
      await send('makeCurrent', { number, from: currentNumber });
      notify(`Version ${number} is current.`);
    });
  return <Button {...button} loading={work.isPending} onClick={move} />;
}

/** One click, since another click undoes it. */
export function RollBack({
  version,
  currentNumber,
  isSmall,
}: VersionProps & { isSmall?: boolean }): ReactElement | null {
  const { state, number, baseNumber, isCleanedUp } = version;
  const target =
    state === 'current' ? baseNumber : ['earlier', 'rolled_back'].includes(state) && !isCleanedUp ? number : null;
  if (!useSession().actor.isAdmin || target === null) return null;
  return (
    <MakeCurrent
      number={target}
      currentNumber={currentNumber}
      variant={isSmall ? 'subtle' : 'default'}
      h={isSmall ? 24 : undefined}
      leftSection={<IconArrowBackUp size={14} />}
    >
      {state === 'current' ? `Roll back to ${target}` : 'Make current again'}
    </MakeCurrent>
  );
}

/** What a version that is not the graph yet waits for. */
export function Waiting({ version, currentNumber }: VersionProps): ReactElement | null {
  const { state, number, holds } = version;
  const { actor, can } = useSession();
  const discarding = useWork();
  if (state === 'outdated')
    return <Text c="dimmed">Version {currentNumber} has become current since, so this one can no longer be.</Text>;
  if (state !== 'held' && state !== 'trial') return null;
  const isHeld = holds.length > 0;
  return (
    <Alert
      color={isHeld ? 'orange' : 'indigo'}
      icon={isHeld && <IconHandStop size={18} />}
      title={isHeld ? 'This version waits for approval' : 'This is a trial'}
      p="sm"
      role="status"
    >
      <Stack gap="xs">
        {isHeld && <Sentences items={holds} />}
        <Text>
          The graph is as it was. Look at the changes below
          {isHeld
            ? '. If a file or a mapping is wrong, mend that and load again.'
            : ', or explore it, before you make it current.'}
          {isHeld && !actor.isAdmin && ' An administrator can approve it.'}
        </Text>
        {can('data', 'write') && (
          <Group gap="xs">
            {(actor.isAdmin || !isHeld) && (
              <MakeCurrent number={number} currentNumber={currentNumber} variant={isHeld ? 'default' : undefined}>
                {isHeld ? 'Approve' : 'Make current'}
              </MakeCurrent>
            )}
            <Button
              variant="default"
              loading={discarding.isPending}
              onClick={() => discarding.run(() => send('discardVersion', { number }))}
            >
              Discard
            </Button>
          </Group>
        )}
      </Stack>
    </Alert>
  );
}

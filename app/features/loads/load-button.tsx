import { Button } from '@mantine/core';
import { useNavigate } from '@remix-run/react';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { useSession } from '../shell/session';

export function LoadButton({ label = 'Load', variant }: { label?: string; variant?: 'default' }): ReactElement | null {
  const work = useWork({ reloads: false });
  const navigate = useNavigate();
  if (!useSession().can('data', 'write')) return null;
  return (
    <Button
      variant={variant}
      leftSection={<IconPlayerPlay size={14} />}
      loading={work.isPending}
      onClick={() => work.run(async () => navigate(`/loads/${await send('startLoad', {})}`))}
    >
      {label}
    </Button>
  );
}

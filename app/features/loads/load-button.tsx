import { Button, Menu } from '@mantine/core';
import { IconChevronDown, IconPlayerPlay } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useNavigate } from 'react-router';
import { send, useCommand, useWork } from '~/app/ui/commands';
import type { LoadRequest } from '~/services/loads/start-load';
import { useSession } from '../shell/session';

function Options({ start }: { start(request: LoadRequest): void }): ReactElement {
  const categories = useCommand('categories', {}).result ?? [];
  return (
    <>
      <Menu.Item onClick={() => start({ isTrial: true })}>Trial load</Menu.Item>
      {categories.length > 0 && <Menu.Label>Load one category</Menu.Label>}
      {categories.map((category) => (
        <Menu.Item key={category} onClick={() => start({ category })}>
          {category}
        </Menu.Item>
      ))}
    </>
  );
}

interface LoadButtonProps {
  label?: string;
  variant?: 'default';
  /** What the main button loads. */
  request?: LoadRequest;
}

export function LoadButton({ label = 'Load', variant, request = {} }: LoadButtonProps): ReactElement | null {
  const work = useWork({ reloads: false });
  const navigate = useNavigate();
  if (!useSession().can('data', 'write')) return null;
  const start = (chosen: LoadRequest): unknown =>
    work.run(async () => navigate(`/loads/${await send('startLoad', chosen)}`));
  return (
    <Button.Group>
      <Button
        variant={variant}
        leftSection={<IconPlayerPlay size={14} />}
        loading={work.isPending}
        onClick={() => start(request)}
      >
        {label}
      </Button>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant={variant} px={6} ms={variant ? 0 : 1} aria-label="Other ways to load">
            <IconChevronDown size={14} />
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah={360} style={{ overflowY: 'auto' }}>
          <Options start={start} />
        </Menu.Dropdown>
      </Menu>
    </Button.Group>
  );
}

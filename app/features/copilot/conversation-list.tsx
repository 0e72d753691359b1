import { Group, NavLink, Stack, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { type ReactElement, useEffect, useState } from 'react';
import { notifyProblem, send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { formatTime } from '~/app/ui/format';
import { IconButton } from '~/app/ui/icon-button';
import { quoted } from '~/engine/model/wording';
import type { ConversationRow } from '~/services/copilot/conversations';
import { useCopilot } from './context';

export function ConversationList({
  currentId,
  onOpen,
}: {
  currentId?: string;
  onOpen(id: string): void;
}): ReactElement {
  const { refresh } = useCopilot();
  const [rows, setRows] = useState<ConversationRow[]>();
  const [doomed, setDoomed] = useState<ConversationRow>();
  const work = useWork({ inline: true, reloads: false });
  useEffect(() => {
    send('conversations', {}).then(setRows, notifyProblem);
  }, []);
  const remove = ({ id }: ConversationRow): unknown =>
    work.run(async () => {
      await send('deleteConversation', { id });
      setRows((all) => all?.filter((row) => row.id !== id));
      setDoomed(undefined);
      refresh();
    });
  return (
    <Stack gap={2} component="section" aria-label="Conversations">
      {rows?.length === 0 && <Text c="dimmed">You have no conversations yet.</Text>}
      {rows?.map((row) => (
        <Group key={row.id} gap={4} wrap="nowrap">
          <NavLink
            component="button"
            label={row.title}
            description={formatTime(row.updatedAt)}
            noWrap
            miw={0}
            bdrs="md"
            active={row.id === currentId}
            onClick={() => onOpen(row.id)}
          />
          <IconButton label={`Delete ${quoted(row.title)}`} icon={IconTrash} onClick={() => setDoomed(row)} />
        </Group>
      ))}
      {doomed && (
        <Confirm
          title="Delete this conversation?"
          action="Delete conversation"
          isDestructive
          work={work}
          onConfirm={() => remove(doomed)}
          onCancel={() => setDoomed(undefined)}
        >
          <Text>Its messages and cards go. Whatever you saved from it stays.</Text>
        </Confirm>
      )}
    </Stack>
  );
}

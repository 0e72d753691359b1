import { Button, Group, Loader, Paper, Pill, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { Problem } from '~/app/ui/messages';
import type { StoredMessage } from '~/services/copilot/conversations';
import { useSession } from '../shell/session';
import { CardView } from './card';
import { ReplyText } from './reply-text';
import type { ConversationState } from './use-conversation';

const ACTIVITIES: Record<string, string> = {
  map_file: 'Reading the file and checking a mapping…',
  propose_ontology: 'Drafting an ontology…',
  add_columns: 'Reading the headers…',
  repair_mapping: 'Working out a repair…',
};

function Said({ text, attachments }: { text: string; attachments: readonly { name: string }[] }): ReactElement {
  return (
    <Paper withBorder={false} px="sm" py={8} ms="auto" maw="88%" bg="var(--mantine-primary-color-light)">
      <Text className="wraps">{text}</Text>
      {[...attachments.entries()].map(([position, { name }]) => (
        <Pill key={position} mt={6} me={4} bg="var(--mantine-color-body)">
          {name}
        </Pill>
      ))}
    </Paper>
  );
}

function Answer({ message, onRetry }: { message: StoredMessage; onRetry?(): void }): ReactElement {
  return (
    <Stack gap="xs">
      {message.text && <ReplyText text={message.text} isMarkdown={message.isMarkdown} />}
      {message.cards.map((stored) => (
        <CardView key={stored.id} stored={stored} />
      ))}
      <Problem message={message.failure}>
        {onRetry && (
          <Button variant="default" mt="xs" onClick={onRetry}>
            Try again
          </Button>
        )}
      </Problem>
    </Stack>
  );
}

export function Messages({ conversation, turn, say }: ConversationState): ReactElement {
  const { brain } = useSession();
  const stored = conversation?.messages ?? [];
  const messages = turn && !turn.message ? stored.slice(0, -1) : stored;
  return (
    <Stack gap="md" role="log" aria-label="Conversation" aria-busy={turn !== undefined}>
      {messages.map((message) =>
        message.role === 'user' ? (
          <Said key={message.id} {...message} />
        ) : (
          <Answer
            key={message.id}
            message={message}
            onRetry={!turn && message === messages.at(-1) ? () => say() : undefined}
          />
        ),
      )}
      {turn?.message && <Said {...turn.message} />}
      {turn?.reply && <ReplyText text={turn.reply} isMarkdown={brain.model !== undefined} />}
      {turn && (
        <Group gap="xs">
          <Loader size="xs" type="dots" />
          <Text size="xs" c="dimmed">
            {turn.tool && !turn.reply ? (ACTIVITIES[turn.tool] ?? 'Checking…') : 'Working…'}
          </Text>
        </Group>
      )}
    </Stack>
  );
}

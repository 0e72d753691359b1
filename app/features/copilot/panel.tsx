import { Box, Button, Group, Stack, Text, Title } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { IconEdit, IconHistory, IconX } from '@tabler/icons-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { IconButton } from '~/app/ui/icon-button';
import { Problem } from '~/app/ui/messages';
import { type Upload, useUploads } from '~/app/ui/use-uploads';
import { PAGE_PACKS } from '~/copilot/page-packs';
import { LIMITS } from '~/engine/model/limits';
import type { BrainInfo } from '~/services/copilot/model-settings';
import { useSession } from '../shell/session';
import { Composer } from './composer';
import { useCopilot } from './context';
import { ConversationList } from './conversation-list';
import { Messages } from './messages';
import { usePageState } from './page-state';
import { type Outgoing, useConversation } from './use-conversation';

function describeBrain({ model, sharesSamples }: BrainInfo): string {
  if (!model) return 'Built-in assistant, with no language model';
  return `${model.name} · ${sharesSamples ? `up to ${LIMITS.samples} samples a column go` : 'names, but no samples, go'} to ${model.host}`;
}

const attached = ({ name, summary, problem = '' }: Upload): Outgoing['attachments'][number] =>
  summary ? { id: summary.id, name } : { name, problem };

export default function CopilotPanel(): ReactElement {
  const { setOpen, prompt, ask, refresh } = useCopilot();
  const { page } = usePageState();
  const talk = useConversation();
  const files = useUploads();
  const switching = useWork({ reloads: false });
  const [text, setText] = useState('');
  const [showsList, setShowsList] = useState(false);
  const end = useRef<HTMLDivElement>(null);
  const { conversation, turn } = talk;

  // A message waits here until its files have arrived and the turn before it has ended.
  const isReady = conversation !== undefined && !turn && !files.isBusy;
  // biome-ignore lint/correctness/useExhaustiveDependencies: it sends once for each prompt
  useEffect(() => {
    if (!prompt || !isReady) return;
    const { uploads } = files;
    ask(undefined);
    files.clear();
    setShowsList(false);
    const attachments = [...uploads.map(attached), ...(prompt.attachment ? [prompt.attachment] : [])];
    talk.say({ text: prompt.text, attachments }).then((wasTaken) => {
      if (wasTaken) return;
      setText((typed) => typed || prompt.text);
      for (const { summary } of uploads) if (summary) files.adopt(summary);
    });
  }, [prompt, isReady]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what make the conversation longer
  useEffect(() => {
    end.current?.scrollIntoView({ block: 'end' });
  }, [conversation?.messages.at(-1)?.id, turn?.reply, turn === undefined, showsList]);

  const open = (id?: string): unknown =>
    switching.run(async () => {
      await send('switchConversation', { id });
      setShowsList(false);
      refresh();
    });
  const sendTyped = (): void => {
    if (!text.trim() || prompt) return;
    ask({ text });
    setText('');
  };

  return (
    <Dropzone
      onDrop={files.add}
      activateOnClick={false}
      activateOnKeyboard={false}
      unstyled
      enablePointerEvents
      h="100%"
      styles={{ inner: { height: '100%' } }}
      inputProps={{ 'aria-label': 'Dropped files' }}
    >
      <Stack h="100%" gap={0}>
        <Group
          p="sm"
          ps="md"
          gap={2}
          wrap="nowrap"
          align="flex-start"
          style={{ borderBottom: '1px solid var(--app-shell-border-color)' }}
        >
          <Box flex={1} miw={0}>
            <Title order={2}>Copilot</Title>
            <Text size="xs" c="dimmed" className="wraps">
              {describeBrain(useSession().brain)}
            </Text>
          </Box>
          <IconButton label="New conversation" icon={IconEdit} disabled={turn !== undefined} onClick={() => open()} />
          <IconButton
            label="Conversations"
            icon={IconHistory}
            disabled={turn !== undefined}
            onClick={() => setShowsList(!showsList)}
          />
          <IconButton label="Close the copilot" icon={IconX} onClick={() => setOpen(false)} />
        </Group>
        <Box flex={1} px="md" pt="md" style={{ overflowY: 'auto' }} tabIndex={0}>
          {showsList ? <ConversationList currentId={conversation?.id} onOpen={open} /> : <Messages {...talk} />}
          {!showsList && !turn && conversation?.messages.length === 0 && (
            <Text c="dimmed">
              Attach a CSV and ask me to map it. I propose cards; nothing changes until you apply one and save.
            </Text>
          )}
          <Box ref={end} h={16} />
        </Box>
        <Stack p="sm" pt={4} gap={8}>
          <Dropzone.Accept>
            <Text c="var(--mantine-color-anchor)" fw={560} ta="center">
              Drop to attach
            </Text>
          </Dropzone.Accept>
          <Problem message={talk.problem} />
          <Group gap={6} role="group" aria-label="Suggestions">
            {PAGE_PACKS[page].starters.map((starter) => (
              <Button
                key={starter}
                variant="default"
                h={24}
                px={8}
                fz="xs"
                fw={450}
                radius="xl"
                disabled={turn !== undefined}
                onClick={() => ask({ text: starter })}
              >
                {starter}
              </Button>
            ))}
          </Group>
          <Composer
            text={text}
            onText={setText}
            files={files}
            isTalking={turn !== undefined}
            onSend={sendTyped}
            onStop={talk.stop}
          />
        </Stack>
      </Stack>
    </Dropzone>
  );
}

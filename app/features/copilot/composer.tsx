import { ActionIcon, FileButton, Group, Paper, Pill, Stack, Text, Textarea } from '@mantine/core';
import { IconArrowUp, IconPaperclip, IconPlayerStopFilled } from '@tabler/icons-react';
import { type ClipboardEvent, type ReactElement, useEffect, useRef } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import type { Upload, Uploads } from '~/app/ui/use-uploads';
import { LIMITS } from '~/engine/model/limits';
import { useCopilot } from './context';

interface ComposerProps {
  text: string;
  onText(text: string): void;
  files: Uploads;
  isTalking: boolean;
  onSend(): void;
  onStop(): void;
}

function statusOf({ summary, problem, percent }: Upload): string {
  if (summary || problem) return '';
  return percent < 100 ? ` · ${Math.round(percent)}%` : ' · reading…';
}

/** Cells copied from a spreadsheet arrive as lines of tab-separated text, often with a picture of them beside. */
function pastedFiles({ clipboardData }: ClipboardEvent): File[] {
  const text = clipboardData.getData('text/plain');
  const lines = text.trim().split('\n', 2);
  if (lines.length === 2 && lines.every((line) => line.includes('\t'))) return [new File([text], 'pasted.tsv')];
  return [...clipboardData.files].filter(({ type }) => !text || !type.startsWith('image/'));
}

export function Composer({ text, onText, files, isTalking, onSend, onStop }: ComposerProps): ReactElement {
  const { isOpen } = useCopilot();
  const input = useRef<HTMLTextAreaElement>(null);
  const resetPicker = useRef<() => void>(null);
  useEffect(() => {
    if (isOpen) input.current?.focus();
  }, [isOpen]);
  return (
    <Paper p={8}>
      <Stack gap={4}>
        {files.uploads.map((upload) => (
          <div key={upload.key}>
            <Pill
              withRemoveButton
              onRemove={() => files.remove(upload.key)}
              removeButtonProps={{ 'aria-label': `Remove ${upload.name}`, 'aria-hidden': false, tabIndex: 0 }}
            >
              {upload.name}
              {statusOf(upload)}
            </Pill>
            {upload.problem && (
              <Text size="xs" c="var(--mantine-color-red-light-color)" role="alert" px={4}>
                {upload.problem}
              </Text>
            )}
          </div>
        ))}
        <Textarea
          ref={input}
          aria-label="Message"
          placeholder="Ask, or drop a file here"
          variant="unstyled"
          px={4}
          autosize
          maxRows={8}
          maxLength={LIMITS.messageLength}
          value={text}
          onChange={({ target }) => onText(target.value)}
          onPaste={(event) => {
            const pasted = pastedFiles(event);
            if (pasted.length) event.preventDefault();
            files.add(pasted);
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            onSend();
          }}
        />
        <Group justify="space-between">
          <FileButton
            multiple
            resetRef={resetPicker}
            onChange={(picked) => {
              files.add(picked);
              resetPicker.current?.();
              input.current?.focus();
            }}
          >
            {({ onClick }) => <IconButton label="Attach a file" icon={IconPaperclip} onClick={onClick} />}
          </FileButton>
          {isTalking ? (
            <ActionIcon variant="filled" aria-label="Stop" onClick={onStop}>
              <IconPlayerStopFilled size={14} />
            </ActionIcon>
          ) : (
            <ActionIcon variant="filled" color="indigo" aria-label="Send" disabled={!text.trim()} onClick={onSend}>
              <IconArrowUp size={16} />
            </ActionIcon>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}

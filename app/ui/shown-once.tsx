import { Button, CopyButton, Group, Modal, Stack, TextInput } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
/** A link or a token of which the server keeps only a hash. */
export function ShownOnce({
  title,
  label,
  value,
  onClose,
  children,
}: {
  title: string;
  label: string;
  value: string;
  onClose(): void;
  children: ReactNode;
}): ReactElement {
  return (
    <Modal opened title={title} size="lg" onClose={onClose} closeOnClickOutside={false}>
      <Stack gap="sm">
        {children}
        <Group gap="xs" wrap="nowrap">
          <TextInput aria-label={label} flex={1} readOnly value={value} onFocus={({ target }) => target.select()} />
          <CopyButton value={value}>
            {({ copied, copy }) => (
              <Button h={36} onClick={copy}>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
        </Group>
      </Stack>
    </Modal>
  );
}

import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import type { Work } from './commands';
import { Problem } from './messages';

interface ConfirmProps {
  title: string;
  /** Names what the button does. */
  action: string;
  cancel?: string;
  isDestructive?: boolean;
  /** Something must be chosen first. */
  isBlocked?: boolean;
  size?: 'md' | 'lg' | number;
  work?: Work;
  onConfirm(): void;
  onCancel(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The focus starts on Cancel, so that a stray Enter confirms nothing. */
export function Confirm({
  title,
  action,
  cancel = 'Cancel',
  isDestructive,
  isBlocked,
  size,
  work,
  onConfirm,
  onCancel,
  children,
}: ConfirmProps): ReactElement {
  return (
    <Modal opened title={title} size={size} onClose={onCancel}>
      <Stack gap="sm">
        {children}
        <Problem message={work?.problem?.message} />
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" onClick={onCancel} data-autofocus>
            {cancel}
          </Button>
          <Button
            color={isDestructive ? 'red' : undefined}
            disabled={isBlocked}
            loading={work?.isPending}
            onClick={onConfirm}
          >
            {action}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

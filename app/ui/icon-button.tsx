import { ActionIcon, Tooltip } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactElement } from 'react';

export function IconButton({
  label,
  icon: Picture,
  ...props
}: {
  label: string;
  icon: Icon;
  disabled?: boolean;
  onClick(): void;
}): ReactElement {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...props}>
        <Picture size={17} stroke={1.7} />
      </ActionIcon>
    </Tooltip>
  );
}

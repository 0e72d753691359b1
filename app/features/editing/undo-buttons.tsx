import { Badge, Group } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconArrowBackUp, IconArrowForwardUp } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { type Editable, textBoxInFocus } from './use-editable';

/** In a text box, the keys stay the browser's own; and a dialog may be asking about what they would take away. */
const onKeys =
  (act?: () => void) =>
  (event: KeyboardEvent): void => {
    if (textBoxInFocus() || document.querySelector('[aria-modal="true"]')) return;
    event.preventDefault();
    act?.();
  };

export function UndoButtons({ undo, redo }: Pick<Editable<unknown>, 'undo' | 'redo'>): ReactElement {
  useHotkeys(
    Object.entries({ 'mod+Z': undo, 'mod+shift+Z': redo, 'mod+Y': redo }).map(([keys, act]) => [
      keys,
      onKeys(act),
      { preventDefault: false },
    ]),
    [],
  );
  return (
    <Group gap={0} wrap="nowrap">
      <IconButton label="Undo the last edit" icon={IconArrowBackUp} disabled={!undo} onClick={() => undo?.()} />
      <IconButton label="Redo" icon={IconArrowForwardUp} disabled={!redo} onClick={() => redo?.()} />
    </Group>
  );
}

export const UnsavedBadge = ({ isRestored }: Pick<Editable<unknown>, 'isRestored'>): ReactElement => (
  <Badge color="yellow">{isRestored ? 'Restored, not saved' : 'Not saved'}</Badge>
);

import { Paper, ScrollArea, Stack, Text, TextInput, UnstyledButton } from '@mantine/core';
import { IconCheck, IconGripVertical, IconSearch } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';

export const DRAGGED = 'application/x-mapwright-item';

export interface PaletteItem {
  id: string;
  label: string;
  hint?: string;
  isUsed?: boolean;
}

const FEW = 8;

/** What can be put on a diagram: by dragging, or by a click or Enter. */
export function Palette({
  groups,
  onAdd,
}: {
  groups: Record<string, PaletteItem[]>;
  onAdd(item: string): void;
}): ReactElement {
  const [search, setSearch] = useState('');
  const sought = search.trim().toLowerCase();
  return (
    <Paper w={164} flex="none" bg="var(--panel)" display="flex" style={{ flexDirection: 'column' }}>
      {Object.values(groups).flat().length > FEW && (
        <TextInput
          type="search"
          size="xs"
          m={6}
          mb={0}
          aria-label="Find something to add"
          placeholder="Find"
          leftSection={<IconSearch size={14} />}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <ScrollArea flex={1} scrollbars="y" p={6}>
        {Object.entries(groups)
          .filter(([, items]) => items.length)
          .map(([title, items]) => (
            <Stack key={title} gap={0} mb="xs" role="group" aria-label={title} w={150}>
              <Text size="xs" fw={600} c="dimmed" px={6} py={4}>
                {title}
              </Text>
              {items
                .filter(({ label }) => label.toLowerCase().includes(sought))
                .map(({ id, label, hint, isUsed }) => (
                  <UnstyledButton
                    key={id}
                    className="choice palette-item"
                    title={hint}
                    draggable
                    onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED, id)}
                    onClick={() => onAdd(id)}
                  >
                    <IconGripVertical size={13} aria-hidden />
                    <span className="shape-text">{label}</span>
                    {isUsed && <IconCheck size={13} role="img" aria-label="mapped" />}
                  </UnstyledButton>
                ))}
            </Stack>
          ))}
      </ScrollArea>
    </Paper>
  );
}

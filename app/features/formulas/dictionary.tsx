import { Stack, Text, TextInput, UnstyledButton } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { FUNCTIONS, type FunctionName, signatureOf } from '~/engine/formula/functions';

interface DictionaryProps {
  names: readonly FunctionName[];
  onChoose(name: FunctionName): void;
}

export function Dictionary({ names, onChoose }: DictionaryProps): ReactElement {
  const [search, setSearch] = useState('');
  const has = (text: string): boolean => text.toLowerCase().includes(search.trim().toLowerCase());
  const found = [...names.filter(has), ...names.filter((name) => !has(name) && has(FUNCTIONS[name].meaning))];
  return (
    <Stack component="section" aria-label="Functions" gap={6} pos="absolute" inset={0}>
      <TextInput
        type="search"
        aria-label="Find a function"
        placeholder="Find a function"
        leftSection={<IconSearch size={15} />}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Stack gap={0} flex={1} mih={0} style={{ overflowY: 'auto' }}>
        {found.map((name) => {
          const {
            meaning,
            example: [formula, result],
          } = FUNCTIONS[name];
          return (
            <UnstyledButton key={name} className="choice" style={{ flexShrink: 0 }} onClick={() => onChoose(name)}>
              <Text ff="monospace" size="xs" fw={600}>
                {signatureOf(name)}
              </Text>
              <Text size="xs">{meaning}</Text>
              <Text ff="monospace" fz={11} c="dimmed" className="wraps">
                {formula} → {result}
              </Text>
            </UnstyledButton>
          );
        })}
        {found.length === 0 && (
          <Text c="dimmed" p="xs">
            No function matches.
          </Text>
        )}
      </Stack>
    </Stack>
  );
}

import { Group, Pagination, Text, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { PAGE_SIZE } from '~/engine/model/paging';
import { formatCount } from '~/engine/model/wording';
import { useQuery } from './page-data';

interface PagerProps {
  total: number;
  size?: number;
  page: number;
  onChange(page: number): void;
}

export function Pager({ total, size = PAGE_SIZE, page, onChange }: PagerProps): ReactElement | null {
  if (total <= size && page === 1) return null;
  return (
    <Group justify="space-between">
      <Text size="xs" c="dimmed">
        {formatCount(Math.min((page - 1) * size + 1, total))}–{formatCount(Math.min(page * size, total))} of{' '}
        {formatCount(total)}
      </Text>
      <Pagination
        size="sm"
        total={Math.max(Math.ceil(total / size), page)}
        value={page}
        onChange={onChange}
        getControlProps={(control) => ({ 'aria-label': `${control} page` })}
      />
    </Group>
  );
}

/** A pager whose page is the URL's `name`. */
export function QueryPager({ name = 'page', ...props }: { name?: string; total: number; size?: number }): ReactElement {
  const [query, setQuery] = useQuery();
  return (
    <Pager
      {...props}
      page={Number(query.get(name)) || 1}
      onChange={(page) => setQuery({ [name]: page > 1 ? `${page}` : undefined })}
    />
  );
}

/** A box whose text is the URL's `q`. */
export function SearchBox({ label }: { label: string }): ReactElement {
  const [query, setQuery] = useQuery();
  const inUrl = query.get('q') ?? '';
  const [text, setText] = useState(inUrl);
  const input = useRef<HTMLInputElement>(null);
  const search = useDebouncedCallback((q: string) => setQuery({ q, page: undefined }, true), 200);
  useEffect(() => {
    if (document.activeElement !== input.current) setText(inUrl);
  }, [inUrl]);
  return (
    <TextInput
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={15} />}
      w={220}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        search(target.value);
      }}
    />
  );
}

import { Anchor, Paper, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { EmptyState, Section } from '~/app/ui/page';
import { formatCount, quoted } from '~/engine/model/wording';
import type { Found } from '~/services/loads/listings';
import { entityLink, nodeLink } from './links';
import { useVantage } from './vantage';

export function SearchResults({ search, found }: { search: string; found: Found[] }): ReactElement {
  const vantage = useVantage();
  if (found.length === 0)
    return (
      <EmptyState title={`Nothing mentions ${quoted(search)}`}>
        Keys and text are searched, in any letter case. Filter a table for numbers and dates.
      </EmptyState>
    );
  return (
    <SimpleGrid type="container" cols={{ base: 1, '560px': 2, '900px': 3 }}>
      {found.map(({ entity, total, rows }) => (
        <Paper key={entity} px="md" pt={6} pb="sm">
          <Section
            title={entity}
            actions={
              <Anchor
                component={Link}
                to={`${entityLink(entity, vantage)}&${new URLSearchParams({ q: search })}`}
                size="xs"
              >
                {total > rows.length ? `All ${formatCount(total)}` : 'As a table'}
              </Anchor>
            }
          >
            <Stack gap={4}>
              {rows.map(({ key, label }) => (
                <Anchor key={JSON.stringify(key)} component={Link} to={nodeLink(entity, key, vantage)} truncate>
                  {label}{' '}
                  <Text span size="xs" c="dimmed">
                    {label !== key.join(' ') && key.join(' ')}
                  </Text>
                </Anchor>
              ))}
            </Stack>
          </Section>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

import { Box, Button } from '@mantine/core';
import type { ReactElement } from 'react';
import { isRouteErrorResponse, useRouteError } from 'react-router';
import { EmptyState } from './page';

const TITLES: Record<number, string> = { 403: 'No access', 404: 'Not found', 429: 'Too many attempts' };

export function ErrorPage(): ReactElement {
  const error = useRouteError();
  const response = isRouteErrorResponse(error) ? error : undefined;
  const fallback =
    response?.status === 404
      ? 'There is no such page.'
      : 'The page could not be loaded. Check that the server is running; its log has the details.';
  return (
    <Box maw={640} mx="auto" pt={80} px="md">
      <EmptyState
        title={TITLES[response?.status ?? 0] ?? 'Something went wrong'}
        actions={
          <Button component="a" href="/" variant="default">
            Go to the home page
          </Button>
        }
      >
        {response?.data?.message ?? (response?.status === 429 ? response.data : fallback)}
      </EmptyState>
    </Box>
  );
}

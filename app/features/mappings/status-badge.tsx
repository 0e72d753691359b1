import { Badge } from '@mantine/core';
import type { ReactElement } from 'react';
import { STATUS_NAMES, type Status } from '~/engine/model/status';

export const STATUS_COLOURS: Record<Status, string> = {
  valid: 'green',
  stale: 'yellow',
  pending_review: 'orange',
  invalid: 'red',
};

export function StatusBadge({ status }: { status: Status }): ReactElement {
  return <Badge color={STATUS_COLOURS[status]}>{STATUS_NAMES[status]}</Badge>;
}

// One thing that can be asked of the services. The console calls it by name, and programs by its route.
import type { Readable } from 'node:stream';
import { z } from 'zod';
import type { Grant } from '~/engine/model/grants';
import { pageSchema } from '~/engine/model/listing';
import type { Page } from '~/engine/model/paging';
import { pageOf } from '~/engine/model/paging';
import type { Scope } from '~/services/access/scope';

type Level = `${Grant}:${'read' | 'write'}`;

/** `person`: signed in, not a token. `a|b`: either. */
export type Need = 'admin' | 'person' | Level | `${Level}|${Level}`;

export interface Download {
  name: string;
  body: Readable;
}

export interface Description {
  route: `${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`;
  summary: string;
  /** For the reference, and the test that holds the services to it. They make the check themselves. */
  needs: Need[];
  /** The field under which the API gives a result that is no object. */
  gives?: string;
  /** The media type of a body that is a file. */
  takes?: string;
  /** The media type of a result that is a `Download`. */
  sends?: string;
}

export interface Operation<Schema extends z.ZodObject = z.ZodObject, Result = unknown> extends Description {
  input: Schema;
  run(scope: Scope, input: z.output<Schema>, request: Request): Promise<Result>;
}

export const operation = <Schema extends z.ZodObject, Result>(
  route: Description['route'],
  summary: string,
  needs: Need[],
  input: Schema,
  run: Operation<Schema, Result>['run'],
  more?: Pick<Description, 'gives' | 'takes' | 'sends'>,
): Operation<Schema, Result> => ({ route, summary, needs, input, run, ...more });

export const nothing = z.object({});
export const one = z.object({ id: z.string() });
export const paging = z.object({ page: pageSchema });
export const GIVES_ID = { gives: 'id' };

/** For a service that gives a whole list. */
export const paged =
  <Row>(list: (scope: Scope) => Promise<Row[]>) =>
  async (scope: Scope, { page }: z.output<typeof paging>): Promise<Page<Row>> =>
    pageOf(await list(scope), page);

export const bodyOf = (request: Request): AsyncIterable<Uint8Array> => request.body ?? new Blob([]).stream();

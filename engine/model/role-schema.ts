import { z } from 'zod';
import { ACCESS_LEVELS, type Role } from './grants';

const access = z.enum(ACCESS_LEVELS);

export const roleSchema = z.object({
  isAdmin: z.boolean(),
  grants: z.object({ ontology: access, sources: access, data: access }),
}) satisfies z.ZodType<Role>;

import { z } from 'zod';
import { PASSWORD_LENGTH } from '../../engine/model/limits';
import { Refusal } from '../../engine/model/refusal';

export const emailSchema = z.string().trim().toLowerCase().pipe(z.email('Enter an email address.'));

export const passwordSchema = z
  .string()
  .min(PASSWORD_LENGTH.min, `A password has at least ${PASSWORD_LENGTH.min} characters.`)
  .max(PASSWORD_LENGTH.max, `A password has at most ${PASSWORD_LENGTH.max} characters.`);

export const newAccountSchema = z.object({
  name: z.string().trim().min(1, 'Enter your name.').max(100, 'A name has at most 100 characters.'),
  email: emailSchema,
  password: passwordSchema,
});
export type NewAccount = z.infer<typeof newAccountSchema>;

export function readAccount(form: object): NewAccount {
  const { data, error } = newAccountSchema.safeParse(form);
  if (error) throw new Refusal(error.issues.map(({ message }) => message).join(' '));
  return data;
}
